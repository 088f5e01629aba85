package vanilla

import (
	"maps"
	"math"
	"testing"
	"time"
)

func TestAChangeOfLagIsNotTheServersFault(t *testing.T) {
	for name, c := range map[string]struct {
		before, after, stall time.Duration
		want                 map[string]int
	}{
		"raised":                 {0, 600 * ms, 0, map[string]int{"link": 1}},
		"raised a lot":           {0, 4 * time.Second, 0, map[string]int{"link": 1}},
		"lowered":                {2 * time.Second, 0, 0, map[string]int{}},
		"raised in a real stall": {0, 100 * ms, time.Second, map[string]int{"server": 1}},
	} {
		s := newTicking(t, "item_display", 1)
		s.ledger.Link.Delay = c.before / 2
		s.glide(2, 1)
		s.run(110, normalTick)
		s.ledger.Link.Change(s.now, c.after)
		if shift := (c.after - c.before) / 2; shift > 0 {
			s.wait(shift + c.stall)
		} else { // what is under way comes first, and holds up the rest
			s.run(int(-shift/normalTick), normalTick)
			s.run(int(-shift/normalTick), 0)
		}
		for range 8 {
			s.run(20, normalTick)
			if tps := s.world.Status().TPS.Value; c.stall == 0 && math.Abs(tps-20) > 0.01 {
				t.Errorf("%s: %.2f TPS at %v", name, tps, s.now)
			}
		}
		if got := s.blamed(); !maps.Equal(got, c.want) {
			t.Errorf("%s: blames %v, want %v", name, got, c.want)
		}
		if n := s.ledger.Counters; n.StarvedMoving != n.Starved || (n.Starved > 0) != (len(c.want) > 0) {
			t.Errorf("%s: %+v", name, n)
		}
	}
}
