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

func TestPartsAtPositionsOfTheirOwn(t *testing.T) {
	// The first few parts glide for longer, and stand some way from the rest.
	comesApart := func(odd, usual int32, away float64) bool {
		s := newShowcase(t, 772)
		for frame := range 8 {
			for i := range odd + usual {
				pos, ticks := vec{float64(frame), 1 + float64(i)/100}, int32(2)
				if i < odd {
					pos[2], ticks = away, 5
				}
				if frame == 0 {
					s.show(20+i, pos)
					s.glide(20+i, ticks)
				} else {
					s.teleport(20+i, pos)
				}
			}
			s.ticks(2)
		}
		return s.warnsOf(rule.RigMismatch)
	}
	bothSides(t, "enough that agree", 3, 4, func(n int32) bool { return comesApart(1, n, 1) })
	bothSides(t, "near enough", 4.1, 3.9, func(away float64) bool { return comesApart(1, 6, away) })
	bothSides(t, "few enough that differ", 9, 8, func(n int32) bool { return comesApart(n, 40, 1) })
}
