package report

import (
	"encoding/base64"
	"html"
	"image/gif"
	"regexp"
	"strings"
	"testing"

	"ticktap/replay"
)

func TestThePageHasAFewFilms(t *testing.T) {
	rec, err := replay.Open("sample:faults")
	if err != nil {
		t.Fatal(err)
	}
	page := written(t, writeHTML, "faults", rec.Log)
	films := regexp.MustCompile(`src="data:image/gif;base64,([^"]*)"`).FindAllStringSubmatch(page, -1)
	if findings := strings.Count(page, "<article"); len(films) != maxFilms || findings <= maxFilms || !strings.Contains(page, "img-src data:") {
		t.Fatalf("%d films for %d findings", len(films), findings)
	}
	for _, film := range films {
		text := html.UnescapeString(film[1])
		if _, err := gif.DecodeAll(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text))); err != nil || len(text)/4*3 > filmBytes {
			t.Errorf("a film has %d letters: %v", len(text), err)
		}
	}
}
