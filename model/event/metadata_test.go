package event

import (
	"encoding/json"
	"testing"
)

func TestMetadataJSONShowsOnlyWhatWasSet(t *testing.T) {
	got, err := json.Marshal((&Metadata{ID: 7, Set: FieldStartDelay | FieldBillboard, Duration: 9, Billboard: BillboardVertical}).Changes())
	if want := `{"id":7,"start_interpolation":0,"billboard":"vertical"}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
