package vanilla

import (
	"strings"
	"testing"

	"ticktap/model/rule"
)

func TestTeleportTransformDesync(t *testing.T) {
	runDisplayCases(t, rule.TeleportTransformDesync,
		displayCase{name: "a move and a translation that cancel", raises: func(protocol int) bool { return protocol >= 770 }, numbers: map[string]float64{"distance": 3}, play: func(s showcase) {
			s.teleport(prop, vec{3})
			s.data(prop, shifted(-3))
		}},
		displayCase{name: "the translation first, and a far move", raises: func(protocol int) bool { return protocol >= 770 }, numbers: map[string]float64{"distance": 100}, play: func(s showcase) {
			s.data(prop, shifted(-100))
			s.teleport(prop, vec{100})
		}},
		displayCase{name: "equal durations", since: 764, play: func(s showcase) {
			s.glide(prop, 2)
			s.teleport(prop, vec{3})
			s.blendTo(prop, -3, 2)
		}},
		displayCase{name: "spawn data", play: func(s showcase) {
			s.show(3, vec{}, shifted(-3))
			s.teleport(3, vec{3})
		}},
		displayCase{name: "a move of no length", play: func(s showcase) {
			s.move(prop, 0)
			s.data(prop, shifted(-3))
		}},
		displayCase{name: "only text", play: func(s showcase) {
			s.teleport(prop, vec{3})
			s.data(prop, saying("dirt"), shifted(0))
		}},
		displayCase{name: "a tick apart", play: func(s showcase) {
			s.teleport(prop, vec{3})
			s.ticks(1)
			s.data(prop, shifted(-3))
		}},
	)
}

func TestTeleportTransformDesyncThresholds(t *testing.T) {
	bothSides(t, "meant to cancel a move of 3", -2.69, -2.71, func(x float64) bool {
		s := newShowcase(t, 770)
		s.teleport(prop, vec{3})
		s.data(prop, shifted(x))
		s.ticks(1)
		return strings.Contains(s.raised(rule.TeleportTransformDesync, "on arrival").Message, "meant to cancel")
	})
}
