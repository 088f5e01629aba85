//go:build interop

package interop_test

import (
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"ticktap/internal/dev/interop"
)

func TestGeckosPresetAgreesWithTheLibrary(t *testing.T) {
	type probe struct {
		At int
		// X is nil when the library has nothing to draw.
		X *float64
	}
	type world struct {
		Entities []struct {
			State string
			Drawn position
		}
	}
	file := filepath.Join(t.TempDir(), "jitter.jsonl")
	probes := interop.Result[struct{ Probes []probe }](interop.Peer(t, "geckos.js", file)).Probes
	starved := 0
	for _, p := range probes {
		all := interop.Result[world](ticktap(t, "state", file, "--client", "geckos", "--at", fmt.Sprintf("%dms", p.At))).Entities
		if len(all) != 1 {
			t.Fatalf("at %d ms: %+v", p.At, all)
		}
		switch e := all[0]; {
		case p.X == nil:
			if starved++; e.State != "starved" {
				t.Errorf("at %d ms: %+v, but the library draws nothing", p.At, e)
			}
		case e.State != "interpolated" || math.Abs(e.Drawn[0]-*p.X) > 1e-6:
			t.Errorf("at %d ms: %+v, but the library draws %g", p.At, e, *p.X)
		}
	}
	if starved < 5 || len(probes)-starved < 50 {
		t.Errorf("%d of %d probes starved: the stream should show both outcomes", starved, len(probes))
	}
}
