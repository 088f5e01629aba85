package vanilla

import (
	"testing"

	"ticktap/model/rule"
)

func TestRigMismatch(t *testing.T) {
	runDisplayCases(t, rule.RigMismatch,
		displayCase{name: "at one position", raises: inAll, numbers: map[string]float64{"shortest_ticks": 4, "longest_ticks": 6}, play: func(s showcase) {
			s.show(3, vec{})
			s.ticks(10)
			for i := range 4 {
				s.blendTo(prop, float64(i+1), 4)
				s.blendTo(3, float64(i+1), 6)
				s.ticks(4)
			}
		}},
		displayCase{name: "on one vehicle", raises: inAll, play: func(s showcase) {
			s.show(3, vec{1})
			s.spawn(4, "pig", vec{})
			s.mount(4, prop, 3)
			s.ticks(10)
			for i := range 4 {
				s.blendTo(prop, float64(i+1), 4)
				s.blendTo(3, float64(i+1), 6)
				s.ticks(4)
			}
		}},
		displayCase{name: "equal durations", play: func(s showcase) {
			s.show(3, vec{})
			s.ticks(10)
			for i := range 4 {
				s.blendTo(prop, float64(i+1), 4)
				s.blendTo(3, float64(i+1), 4)
				s.ticks(4)
			}
		}},
		displayCase{name: "in different places", play: func(s showcase) {
			s.show(3, vec{1})
			s.ticks(10)
			for i := range 4 {
				s.blendTo(prop, float64(i+1), 4)
				s.blendTo(3, float64(i+1), 6)
				s.ticks(4)
			}
		}},
		displayCase{name: "only twice", hints: inAll, play: func(s showcase) {
			s.show(3, vec{})
			s.ticks(10)
			for i := range 2 {
				s.blendTo(prop, float64(i+1), 4)
				s.blendTo(3, float64(i+1), 6)
				s.ticks(4)
			}
		}},
		displayCase{name: "each on its own beat", play: func(s showcase) {
			s.show(3, vec{})
			s.ticks(10)
			for i := range 30 {
				s.blendTo(prop, float64(i+1), 2)
				if i%5 == 0 {
					s.blendTo(3, float64(i+1), 10)
				}
				s.ticks(2)
			}
		}},
	)
}

func TestRigMismatchThresholds(t *testing.T) {
	bothSides(t, "a habit", 2, 3, func(times int) bool {
		s := newShowcase(t, 769)
		s.show(3, vec{})
		for i := range times {
			s.ticks(6)
			s.blendTo(prop, float64(i+1), 4)
			s.blendTo(3, float64(i+1), 6)
		}
		return s.warnsOf(rule.RigMismatch)
	})
}
