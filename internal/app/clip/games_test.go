package clip_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"ticktap/decode/mapping"
	"ticktap/internal/app/clip"
	"ticktap/internal/dev/testenv"
	"ticktap/replay"
	"ticktap/replay/ttap"
)

// placed is where a game's own decoder had an entity.
type placed struct {
	ID  json.RawMessage
	Pos [2]float64
}

// samePositions compares with a file that has a position or a native snapshot on each line.
func samePositions(t *testing.T, log *ttap.Log, o replay.Options, file string, inClip func(string) string) {
	t.Helper()
	text, err := os.ReadFile(testenv.Shared(t, "captures/games/"+file))
	must(t, err)
	s, compared := replay.NewSession(log, o), 0
	for line := range bytes.Lines(text) {
		var l struct {
			T float64
			placed
			Data struct{ Entities []placed }
		}
		must(t, json.Unmarshal(line, &l))
		if l.ID != nil {
			l.Data.Entities = []placed{l.placed}
		}
		must(t, s.PlayTo(time.Duration(math.Round(l.T*1000))*time.Microsecond))
		for _, want := range l.Data.Entities {
			got, _ := s.Connection(1).World.Entity(inClip(string(bytes.Trim(want.ID, `"`))))
			if compared++; !got.Wire.Known || math.Hypot(got.Wire.Vec[0]-want.Pos[0], got.Wire.Vec[1]-want.Pos[1]) > 1e-3 {
				t.Fatalf("%s at %v ms: %s is at %v, want %v", file, l.T, want.ID, got.Wire, want.Pos)
			}
		}
	}
	if compared < 50 {
		t.Errorf("%s: only %d positions were compared", file, compared)
	}
}

func TestBinaryGamesKeepPositionsAndFindingsButNoNames(t *testing.T) {
	for _, c := range []struct {
		game, truth, mapping string
		names                []string
	}{
		{"tosios-bad", "wire", "", []string{"G0KA4Y7I-", "NfOPYa6Oy", "aQuzczKxS"}},
		{"gowog", "native", "rules: [{entities: 4, id: 1, pos: [2, 3]}, {entities: [2.1, 3], id: 1, pos: [3, 4], label: 5}, {remove: 6.1}]", nil},
	} {
		t.Run(c.game, func(t *testing.T) {
			log, o := open(t, testenv.Shared(t, "captures/games/"+c.game+".jsonl"))
			if c.mapping != "" {
				var err error
				o.Mapping, err = mapping.Parse(c.mapping)
				must(t, err)
			}
			truth := c.game + "." + c.truth + ".jsonl"
			samePositions(t, log, o, truth, func(id string) string { return id })

			end := log.Horizon()
			out, summary := cut(t, log, o, clip.Window{To: end}, clip.Redact)
			samePositions(t, out, replay.Options{}, truth, summary.InClip)
			want := sightings(t, played(t, log, o, 13*time.Second), end, end, summary)
			if got := sightings(t, played(t, out, replay.Options{}, 13*time.Second), end, end, clip.Summary{}); !slices.Equal(got, want) {
				t.Errorf("the clip shows\n%v, want\n%v", got, want)
			}
			t.Log(len(want), "sightings")

			names := c.names
			for _, e := range played(t, log, o, end-time.Second).Connection(1).World.Entities(nil) {
				if e.Label != "" {
					names = append(names, e.Label)
				}
			}
			if len(names) == len(c.names) {
				t.Error("no entity has a name")
			}
			for _, name := range names {
				if holds(t, out, name) {
					t.Errorf("the clip holds %q", name)
				}
			}
		})
	}
}
