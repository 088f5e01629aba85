package vanilla

import (
	"math"
	"strings"
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestBadRotation(t *testing.T) {
	sending := func(data ...datum) func(showcase) { return func(s showcase) { s.data(prop, data...) } }
	runDisplayCases(t, rule.BadRotation,
		displayCase{name: "an axis and an angle", raises: inAll, numbers: map[string]float64{"size_factor": 2026}, play: sending(leftIs(event.Quat{1, 0, 0, 45}))},
		displayCase{name: "zero", raises: inAll, numbers: map[string]float64{"size_factor": 0}, play: sending(rightIs(event.Quat{}))},
		displayCase{name: "in spawn data", raises: inAll, play: func(s showcase) { s.show(3, vec{}, leftIs(event.Quat{0, 0.5, 0, 1})) }},
		displayCase{name: "shown later", raises: inAll, play: func(s showcase) {
			s.data(prop, ranged(0), leftIs(event.Quat{}))
			s.ticks(5)
			s.data(prop, ranged(1))
		}},
		displayCase{name: "hidden", play: sending(ranged(0), leftIs(event.Quat{}))},
		displayCase{name: "rounded", play: sending(leftIs(event.Quat{0, 0.71, 0, -0.71}))},
	)
}

func TestBadRotationThresholds(t *testing.T) {
	sized := func(size float64) showcase {
		s := newShowcase(t, 769)
		s.data(prop, leftIs(event.Quat{0, 0, 0, math.Sqrt(size)}))
		return s
	}
	bothSides(t, "more than rounding", 1.014, 1.016, func(size float64) bool { return sized(size).finds(rule.BadRotation) })
	bothSides(t, "seen", 0.951, 0.949, func(size float64) bool { return sized(size).warnsOf(rule.BadRotation) })
}

func TestAnAxisAndAngleAreConverted(t *testing.T) {
	for _, q := range []event.Quat{{0, 0, 1, 60}, {0, 0, 1, math.Pi / 3}} {
		if fix := rotationFix(q); !strings.Contains(fix, "[0,0,0.5,0.866]") {
			t.Errorf("%v: %s", q, fix)
		}
	}
}
