package vanilla

import (
	"testing"
	"time"

	"ticktap/model/event"
	"ticktap/model/rule"
)

// gliding has display 2 with a teleport_duration.
func gliding(t *testing.T, duration int32) *scene {
	s := newScene(t, 769)
	s.spawn(2, "item_display", vec{})
	s.glide(2, duration)
	return s
}

// steps moves entity 2 on n times, each after a wait.
func (s *scene) steps(n int, apart time.Duration) {
	for range n {
		s.wait(apart)
		s.move(2, 0.5)
	}
}

func TestPaceThresholds(t *testing.T) {
	starves := func(duration int32, n int, apart time.Duration) bool {
		s := gliding(t, duration)
		s.steps(n, apart)
		return s.finds(rule.Starved)
	}
	bothSides(t, "a pattern", 4, 5, func(n int) bool { return starves(2, n, 250*ms) })
	bothSides(t, "one motion of short glides", 1300*ms, 1250*ms, func(d time.Duration) bool { return starves(2, 8, d) })
	bothSides(t, "one motion of long glides", 2050*ms, 2000*ms, func(d time.Duration) bool { return starves(10, 8, d) })
	bothSides(t, "late for a long glide", 2095*ms, 2105*ms, func(d time.Duration) bool { return starves(40, 8, d) })
	bothSides(t, "late for a short glide at 18.2 TPS", 135*ms, 140*ms, func(d time.Duration) bool {
		s := gliding(t, 2)
		s.server(&event.GameTime{})
		s.wait(1100 * ms)
		s.server(&event.GameTime{Ticks: 20})
		s.steps(8, d)
		return s.finds(rule.Starved)
	})
	bothSides(t, "steps that show", 0.029, 0.031, func(dx float64) bool {
		s := gliding(t, 2)
		for range 8 {
			s.ticks(5)
			s.move(2, dx)
		}
		return s.finds(rule.Starved)
	})
	bothSides(t, "the same pace as 800 ms", 950*ms, 900*ms, func(d time.Duration) bool {
		s := gliding(t, 2)
		for range 4 {
			s.steps(1, 800*ms)
			s.steps(1, d)
		}
		return s.finds(rule.Starved)
	})
}
