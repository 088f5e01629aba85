package vanilla

import (
	"testing"
	"time"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestStallThresholds(t *testing.T) {
	// A display is moved every 200 ms until a gap, after which four more moves come early.
	stalled := func(before int, gap func(*scene), early time.Duration) *scene {
		s := gliding(t, 4)
		s.steps(before, 200*ms)
		gap(s)
		s.move(2, 0.5)
		s.steps(4, early)
		return s
	}
	silence := func(s *scene) { s.ticks(24) }
	bothSides(t, "a motion to interrupt", 2, 3, func(n int) bool { return stalled(n, silence, ms).finds(rule.Starved) })
	bothSides(t, "a clump", 105*ms, 95*ms, func(d time.Duration) bool { return stalled(6, silence, d).finds(rule.Starved) })
	bothSides(t, "a freeze that shows", 6, 7, func(ticks int) bool {
		return stalled(6, func(s *scene) { s.ticks(ticks) }, ms).finds(rule.Starved)
	})
	bothSides(t, "a silence that accounts for a gap of 24 ticks", 14, 15, func(ticks int) bool {
		return stalled(6, func(s *scene) { s.ticks(24 - ticks); s.server(&event.HeadTurn{ID: me}); s.ticks(ticks) }, ms).finds(rule.Starved)
	})
	judged := func(gameTimeAfter, by time.Duration) bool {
		s := stalled(6, silence, 0)
		s.wait(gameTimeAfter)
		s.server(&event.GameTime{})
		s.wait(by - gameTimeAfter)
		return s.hasFound(rule.Starved)
	}
	bothSides(t, "judged with a fresh game time", 1150*ms, 1250*ms, func(by time.Duration) bool { return judged(time.Second, by) })
	bothSides(t, "judged without one", 2350*ms, 2450*ms, func(by time.Duration) bool { return judged(0, by) })
	bothSides(t, "a game time that is fresh", 290*ms, 310*ms, func(after time.Duration) bool { return judged(after, 1300*ms) })
}
