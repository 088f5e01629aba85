package vanilla

import (
	"testing"
	"time"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestLinkThresholds(t *testing.T) {
	// A reset and its blend in one tick are only info just after a stall of a busy link.
	excused := func(packets int, apart, silence time.Duration, ticksAfter int) bool {
		s := newShowcase(t, 769)
		for range packets {
			s.wait(apart)
			s.server(&event.HeadTurn{ID: me})
		}
		s.wait(silence)
		for range ticksAfter {
			s.server(&event.HeadTurn{ID: me})
			s.ticks(1)
		}
		s.data(prop, lasting(0), shifted(-1))
		s.blendTo(prop, 2, 10)
		return !s.warnsOf(rule.BlendSkipped)
	}
	bothSides(t, "a silence", 149*ms, 151*ms, func(d time.Duration) bool { return excused(10, 50*ms, d, 0) })
	bothSides(t, "enough packets before it", 3, 4, func(n int) bool { return excused(n, 50*ms, 300*ms, 0) })
	bothSides(t, "packets close enough", 140*ms, 130*ms, func(d time.Duration) bool { return excused(10, d, 300*ms, 0) })
	bothSides(t, "still in the clump", 3, 2, func(n int) bool { return excused(10, 50*ms, 300*ms, n) })
}
