package follower

import (
	"math"
	"testing"
)

func TestLeaderThresholds(t *testing.T) {
	bothSides(t, "a teleport", 7.9, 8.1, func(step float64) bool {
		_, l := chase{ticks: 20, path: walk(step, 9, 10)}.play()
		return l.first == 10
	})
	// Another player is moved in tick 5, and again after a gap.
	filled := func(gap int) (ticks int) {
		_, l := chase{ticks: 20, remote: true, path: func(n int) vec { return walk(1, 4, 5)(n).Add(walk(1, 4+gap, 5+gap)(n)) }}.play()
		for n := int64(6); n <= 20; n++ {
			if l.at(n).known != l.at(n-1).known {
				ticks++
			}
		}
		return ticks
	}
	if slow, afterRest := filled(4), filled(5); slow != 4 || afterRest != 2 {
		t.Errorf("a step is spread over %d ticks after a gap of 4 and %d after one of 5, want 4 and 2", slow, afterRest)
	}
	bothSides(t, "a player who has moved lately", 65, 64, func(stood int) bool {
		trace, l := chase{ticks: 10 + stood, path: walk(0.25, 0, 10)}.play()
		return !math.IsInf(trace.Distance(l), 1)
	})
	bothSides(t, "keeping a distance beats drifting from 1 to 2 blocks", 5.1, 4.9, func(z float64) bool {
		keeps, l := chase{ticks: 30, path: steady, place: beside(steady, vec{0, 0, z})}.play()
		drifts, _ := chase{ticks: 30, path: steady, place: func(n int) vec { return steady(n).Add(vec{0, 0, 1 + float64(n)/30}) }}.play()
		return keeps.Distance(l) < drifts.Distance(l)
	})
	bothSides(t, "a gap within one motion", 11, 10, func(gap int64) bool { return ticksInMotion([]target{{0, vec{}}, {gap, vec{1}}}) == gap })
	bothSides(t, "a poorer walk replaces the one kept", 599, 600, func(later int) bool {
		var l Leader
		for n := range 41 + later {
			l.Record(int64(n), Stance{Known: walk(0.25, 0, 30)(n).Add(walk(0.25, 35+later, 1000)(n))})
			if n == 40 || n == 40+later {
				l.keep()
			}
		}
		known, _ := l.Walk()
		return known[0] != vec{}
	})
}
