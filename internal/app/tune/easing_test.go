package tune

import (
	"strings"
	"testing"
	"time"

	"ticktap/model/snapshot"
	"ticktap/replay"
)

func TestClientsWithNoBufferAreTuned(t *testing.T) {
	log := orbits(t, 2, 3*time.Second) // at 30 Hz, and over before the first stall
	for client, want := range map[string]string{
		"raw":                     "",
		"lerp":                    "share=0.15",
		"tween":                   "duration=50ms",
		"bend":                    "duration=50ms share=1 lead=-100ms",
		"raw entity:client=tween": "entity:duration=50ms",
	} {
		words := strings.Fields(client)
		choice, err := snapshot.Choose(words[0], words[1:])
		if err != nil {
			t.Fatal(err)
		}
		r, err := Job{Log: log, Options: replay.Options{Client: choice}, Progress: func(float64) {}}.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, s := range r.Sweeps {
			got = append(got, snapshot.ForType(s.Subject, s.Setting+"="+s.Recommended))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s: %+v", client, got, want, r.Sweeps)
		}
	}
}
