package vanilla

import (
	"testing"

	"ticktap/model/rule"
)

func TestGlideOutOfRange(t *testing.T) {
	runDisplayCases(t, rule.GlideOutOfRange,
		displayCase{name: "60", raises: func(protocol int) bool { return protocol >= 764 }, numbers: map[string]float64{"duration_ticks": 60}, play: func(s showcase) {
			s.glide(prop, 60)
		}},
		displayCase{name: "negative", raises: func(protocol int) bool { return protocol >= 764 }, play: func(s showcase) {
			s.glide(prop, -1)
		}},
		displayCase{name: "59", play: func(s showcase) {
			s.glide(prop, 59)
		}},
		displayCase{name: "a long blend", play: func(s showcase) {
			s.blendTo(prop, 2, 600)
		}},
	)
}
