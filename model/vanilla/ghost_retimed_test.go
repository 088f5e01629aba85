package vanilla

import (
	"testing"

	"ticktap/model/rule"
)

func TestGhostRetimed(t *testing.T) {
	runDisplayCases(t, rule.GhostRetimed,
		displayCase{name: "a longer blend follows", raises: func(protocol int) bool { return protocol == 762 }, numbers: map[string]float64{"jump": 1.5, "elapsed_ticks": 10}, play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(10)
			s.blendTo(prop, 5, 40)
		}},
		displayCase{name: "a constant duration", play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(10)
			s.blendTo(prop, 5, 10)
		}},
		displayCase{name: "the new duration has gone by", play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(40)
			s.blendTo(prop, 5, 40)
		}},
		displayCase{name: "the last blend went nowhere", play: func(s showcase) {
			s.blendTo(prop, 0, 10)
			s.ticks(10)
			s.blendTo(prop, 5, 40)
		}},
	)
}

func TestRetimedBlendStartsFromAPoseAlreadyLeft(t *testing.T) {
	for protocol, want := range map[int]float64{762: 0.5, 763: 2} {
		s := newShowcase(t, protocol)
		s.blendTo(prop, 2, 10)
		s.ticks(10)
		s.blendTo(prop, 5, 40)
		s.ticks(1)
		if got := s.entity(prop).Display.From.Translation[0]; got != want {
			t.Errorf("%d starts from %v, want %v", protocol, got, want)
		}
	}
}
