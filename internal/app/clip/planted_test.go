package clip_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"ticktap/internal/app/clip"
	"ticktap/internal/dev/plant"
	"ticktap/internal/dev/testlog"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// holds reports whether the unpacked records of log hold text.
func holds(t *testing.T, log *ttap.Log, text string) (found bool) {
	t.Helper()
	must(t, log.Each(func(r *record.Record) error { found = found || bytes.Contains(r.Data, []byte(text)); return nil }))
	return found
}

func rulesBroken(t *testing.T, log *ttap.Log, o replay.Options) (names []string) {
	t.Helper()
	for _, f := range played(t, log, o, log.Horizon()).Findings() {
		if f.Rule.Name != "undecoded" {
			names = append(names, f.Rule.Name)
		}
	}
	return names
}

func TestNoPlantedStringReachesAClip(t *testing.T) {
	const marker = "qzmarker"
	for name, records := range plant.Recordings(t, marker) {
		t.Run(name, func(t *testing.T) {
			log := testlog.Of(t, records)
			o, err := replay.Options{}.For(log)
			must(t, err)
			for _, from := range []time.Duration{0, log.Horizon()} {
				for _, how := range []clip.Redaction{clip.Redact, clip.RedactIDs, clip.KeepAll} {
					out, summary := cut(t, log, o, clip.Window{From: from, To: log.Horizon()}, how)
					if holds(t, out, marker) != (how == clip.KeepAll) || len(summary.Differences) > 0 {
						t.Errorf("from %v, redaction %v: marker %t, and the clip differs in %v", from, how, holds(t, out, marker), summary.Differences)
					}
					if want := rulesBroken(t, log, o); from == 0 && (len(want) == 0 || !slices.Equal(rulesBroken(t, out, replay.Options{}), want)) {
						t.Errorf("redaction %v: the clip finds %v, want %v", how, rulesBroken(t, out, replay.Options{}), want)
					}
				}
			}
		})
	}
}
