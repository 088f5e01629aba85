package clip_test

import (
	"bytes"
	"os"
	"slices"
	"testing"
	"time"

	"ticktap/decode/mapping"
	"ticktap/internal/app/clip"
	"ticktap/internal/dev/testenv"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func TestAClipOfAMappedGameKeepsItsFindingsAndLosesItsNames(t *testing.T) {
	// The first is read by a layout, and the second's player moves by the client's own messages.
	for capture, example := range map[string]string{"ogar-bad": "ogar", "browserquest": "browserquest"} {
		source, err := os.ReadFile("../../../docs/mappings/" + example + ".yaml")
		must(t, err)
		log, o := open(t, testenv.Shared(t, "captures/games/"+capture+".jsonl"))
		o.Mapping, err = mapping.Parse(string(source))
		must(t, err)
		end := log.Horizon().Truncate(time.Second)
		w := clip.Window{From: end - 4*time.Second, To: end}
		out, summary := cut(t, log, o, w, clip.Redact)
		want, got := played(t, log, o, w.From), played(t, out, replay.Options{}, w.From)
		sameWorlds(t, want, got, summary)
		a, b := sightings(t, want, w.To, w.To, summary), sightings(t, got, w.To, w.To, clip.Summary{})
		if !slices.Equal(a, b) || example == "ogar" && len(a) == 0 {
			t.Errorf("%s: the clip finds %v, want %v", capture, b, a)
		}
		sameWorlds(t, want, got, summary)
		if !mentions(t, log, "bot") || mentions(t, out, "bot") {
			t.Errorf("%s: the name of the players must be in the original, and not in the clip", capture)
		}
	}
}

func mentions(t *testing.T, log *ttap.Log, name string) bool {
	t.Helper()
	var r record.Record
	for cursor := log.Cursor(ttap.Position{}); ; {
		more, err := cursor.Next(&r, ttap.MaxTime)
		if must(t, err); !more || bytes.Contains(r.Data, []byte(name)) {
			return more
		}
	}
}
