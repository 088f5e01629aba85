package cli

import (
	"os/exec"
	"strings"
	"testing"

	library "ticktap/replay/analysis"
)

func TestTheLibraryReportsWhatTheCommandDoes(t *testing.T) {
	for _, c := range []struct {
		args    string
		options library.Options
	}{
		{"sample:ghost", library.Options{}},
		{"sample:jitter --conn 1 --client lerp --set delay=20ms", library.Options{Conn: 1, Client: "lerp", Set: []string{"delay=20ms"}}},
	} {
		args := strings.Fields("report --format json " + c.args)
		want, err := exec.Command("ticktap", args...).Output()
		if err != nil {
			t.Fatal(err)
		}
		result, err := library.Run(t.Context(), args[3], c.options)
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		if err := result.WriteJSON(&got); err != nil || got.String() != string(want) {
			t.Errorf("%s: %v\n%s\nwant\n%s", c.args, err, &got, want)
		}
	}
}
