package vanilla

import (
	"math"
	"testing"

	"ticktap/model/rule"
)

func TestCulledWhileVisible(t *testing.T) {
	runDisplayCases(t, rule.CulledWhileVisible,
		displayCase{name: "translated out of the box", raises: inAll, numbers: map[string]float64{"outside": 2.75}, play: func(s showcase) {
			s.data(prop, boxed(1, 1), shifted(3))
		}},
		displayCase{name: "below the entity", raises: inAll, numbers: map[string]float64{"outside": 2}, play: func(s showcase) {
			s.data(prop, boxed(4, 4), shifted(0, -2))
		}},
		displayCase{name: "grown out of the box", raises: inAll, play: func(s showcase) {
			s.data(prop, boxed(1, 1), scaled(10))
		}},
		displayCase{name: "a block turned out of the box", raises: inAll, play: func(s showcase) {
			s.spawn(3, "block_display", vec{})
			s.data(3, boxed(2, 9), shifted(-2, 0, -2), scaled(4), spun(math.Pi))
		}},
		displayCase{name: "a block centred in the box", play: func(s showcase) {
			s.spawn(3, "block_display", vec{})
			s.data(3, boxed(4, 4), shifted(-2, 0, -2), scaled(4))
		}},
		displayCase{name: "no box", play: func(s showcase) {
			s.data(prop, boxed(1, 0), shifted(30))
		}},
		displayCase{name: "inside", play: func(s showcase) {
			s.data(prop, boxed(8, 2), shifted(3, 1))
		}},
		displayCase{name: "hidden", play: func(s showcase) {
			s.data(prop, boxed(1, 1), shifted(3), ranged(0))
		}},
		displayCase{name: "the box follows", play: func(s showcase) {
			s.data(prop, boxed(1, 1), shifted(3))
			s.ticks(2)
			s.data(prop, boxed(8, 1))
		}},
	)
}

func TestCulledWhileVisibleThresholds(t *testing.T) {
	culled := func(kind string, by ...float64) bool {
		s := newShowcase(t, 769)
		s.spawn(3, kind, vec{})
		s.data(3, boxed(1, 1), shifted(by...))
		return s.finds(rule.CulledWhileVisible)
	}
	bothSides(t, "a text sticks out", 0.99, 1.01, func(x float64) bool { return culled("text_display", x) })
	bothSides(t, "an item sticks out", 0.74, 0.76, func(x float64) bool { return culled("item_display", x) })
	bothSides(t, "a block sticks out east", 0.24, 0.26, func(x float64) bool { return culled("block_display", x) })
	bothSides(t, "a block sticks out above", 0.74, 0.76, func(y float64) bool { return culled("block_display", 0, y) })
	bothSides(t, "a block sticks out south", 0.24, 0.26, func(z float64) bool { return culled("block_display", 0, 0, z) })
	bothSides(t, "the box follows too late", 5, 6, func(ticks int) bool {
		s := newShowcase(t, 769)
		s.data(prop, boxed(1, 1), shifted(3))
		s.ticks(ticks)
		s.data(prop, boxed(8, 1))
		return s.finds(rule.CulledWhileVisible)
	})
}
