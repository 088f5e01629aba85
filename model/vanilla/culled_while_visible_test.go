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
