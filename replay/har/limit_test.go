package har

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"ticktap/internal/helper/inflation"
)

func TestOneValueIsLimitedButNotTheirSum(t *testing.T) {
	const most = 1 << 20
	for text, refused := range map[string]bool{
		`["` + strings.Repeat("a", most) + `"]`:                              true,
		`[` + strings.Repeat(" ", 2*most) + `1]`:                             true,
		`[` + strings.Repeat(`"`+strings.Repeat("a", most/2)+`",`, 4) + `1]`: false,
	} {
		source := &valueLimit{text: strings.NewReader(text), most: most}
		source.decoder = json.NewDecoder(source)
		s := stream{source.decoder}
		err := s.each('[', func(string) error { return s.skip() })
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "limit of 1 MiB") {
			t.Errorf("%.9q: %v", text, err)
		}
	}
}

func TestAnArchivesFilesShareOneLimit(t *testing.T) {
	archive := inflation.NewBudget(1000).LimitFS(fstest.MapFS{"a": {Data: make([]byte, 1<<20)}})
	for range 300 {
		f, err := archive.Open("a")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.Copy(io.Discard, f); errors.Is(err, inflation.ErrTooLarge) {
			return
		}
	}
	t.Error("300 MiB came out of 1,000 bytes")
}
