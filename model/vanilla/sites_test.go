package vanilla

import (
	"testing"
	"time"
)

func TestSiteThresholds(t *testing.T) {
	// Each group of displays replays a blend, and then some time goes by.
	findings := func(apart time.Duration, groups ...[]float64) int {
		s, id := newShowcase(t, 769), int32(10)
		for _, xs := range groups {
			for _, x := range xs {
				id++
				s.show(id, vec{x})
				s.ticks(1)
				s.blendTo(id, 1, 3)
				s.ticks(4)
				s.data(id, startIn(0))
			}
			s.wait(apart)
		}
		return len(s.ledger.Findings())
	}
	bothSides(t, "two models", 3.9, 4.1, func(x float64) bool { return findings(time.Second, []float64{0, x}) == 2 })
	bothSides(t, "an old fault no longer joins its neighbours", 9700*ms, 9800*ms, func(d time.Duration) bool {
		return findings(d, []float64{0}, []float64{-3, 3}) == 3
	})
	bothSides(t, "each model has its own finding", 9, 8, func(n int) bool {
		return findings(time.Second, []float64{0, 10, 20, 30, 40, 50, 60, 70, 80}[:n]) == n
	})
}
