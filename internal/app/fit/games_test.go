package fit

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ticktap/internal/app/tape"
	"ticktap/internal/dev/testenv"
	"ticktap/model/snapshot"
	"ticktap/replay"
)

// merged opens a real game's traffic with the frames that its page drew.
func merged(t *testing.T, traffic string) *replay.Recording {
	type line struct {
		T    float64 `json:"t"`
		text string
	}
	var lines []line
	for _, name := range []string{traffic, strings.TrimSuffix(traffic, ".native") + ".seen"} {
		data, err := os.ReadFile(testenv.Shared(t, "captures/games/"+name+".jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		for text := range strings.Lines(string(data)) {
			l := line{text: strings.TrimSpace(text) + "\n"}
			if err := json.Unmarshal([]byte(text), &l); err != nil {
				t.Fatal(err)
			}
			lines = append(lines, l)
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(a.T, b.T) })
	var all []byte
	for _, l := range lines {
		all = append(all, l.text...)
	}
	path := filepath.Join(t.TempDir(), "merged.jsonl")
	if err := os.WriteFile(path, all, 0o600); err != nil {
		t.Fatal(err)
	}
	rec, err := replay.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rec.Log.Close() })
	return rec
}

func TestRealGames(t *testing.T) {
	// No older preset is the client of these games, so each is a rival.
	older := []string{"vixen", "geckos", "geckos delay=60ms clock=arrival", "colyseus", "lerp", "lerp share=0.14", "raw"}
	for _, c := range []struct {
		traffic, preset string
		// rivals are what the game's source suggests.
		rivals []string
		// share is how much of a rival's error may be left, beside slack: a tenth of a tile, or a quarter of a pixel.
		share, slack float64
		predicted    bool
	}{
		{"io-game-bad", "geckos", []string{"geckos delay=100ms clock=first"}, 1, 0.25, false},
		{"browserquest", "walk", []string{"walk speed=8.33"}, 1, 0.1, false},
		{"tosios-bad", "lerp", []string{"lerp share=0.333"}, 1, 0.25, true},
		{"gowog", "raw", []string{"raw"}, 1, 0.25, false},
		{"nengi.native", "geckos", []string{"geckos delay=100ms clock=average"}, 1, 0.25, true},
		{"ogar.native", "tween", older, 0.7, 0, false},
		{"ogar-bad.native", "tween", older, 0.7, 0, false},
		{"lance-pong.native", "bend", older, 0.7, 0, true},
	} {
		t.Run(c.traffic, func(t *testing.T) {
			log := merged(t, c.traffic).Log
			o, err := replay.Options{}.For(log)
			if err != nil {
				t.Fatal(err)
			}
			tapes, err := tape.Read(t.Context(), log, o, func(float64) {})
			if err != nil {
				t.Fatal(err)
			}
			f := fitting{tape: tapes[0], subjects: subjectsOf(tapes[0])}
			f.search(t.Context(), func(float64) {})
			for _, rival := range c.rivals {
				words := strings.Fields(rival)
				choice, err := snapshot.Choose(words[0], words[1:])
				if err != nil {
					t.Fatal(err)
				}
				r, err := f.result(choice)
				if err != nil {
					t.Fatal(err)
				}
				t.Logf("%s; %s has %v", r.Summary(), rival, r.Before)
				if predicted := r.Predicted != nil && *r.Predicted; !r.Fits || r.Flags[1] != c.preset || predicted != c.predicted {
					t.Errorf("want %s, predicted %t", c.preset, c.predicted)
				}
				if r.Error.Median > c.share*r.Before.Median+c.slack || r.Error.P95 > c.share*r.Before.P95+c.slack {
					t.Errorf("%v is not within %g of %s's", r.Error, c.share, rival)
				}
			}
		})
	}
}
