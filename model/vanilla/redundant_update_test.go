package vanilla

import (
	"testing"

	"ticktap/model/rule"
)

func TestRedundantUpdate(t *testing.T) {
	runDisplayCases(t, rule.RedundantUpdate,
		displayCase{name: "the same text every tick", raises: inAll, numbers: map[string]float64{"bytes": 10}, play: func(s showcase) {
			for range 5 {
				s.data(prop, saying("stone"))
				s.ticks(1)
			}
		}},
		displayCase{name: "the same position every tick", raises: inAll, play: func(s showcase) {
			for range 25 {
				s.teleport(prop, vec{})
				s.ticks(1)
			}
		}},
		displayCase{name: "the state once more", play: func(s showcase) {
			s.data(prop, saying("stone"))
		}},
		displayCase{name: "text that changes", play: func(s showcase) {
			for range 5 {
				s.data(prop, saying(s.now.String()))
				s.ticks(1)
			}
		}},
		displayCase{name: "the server restates a position", play: func(s showcase) {
			for range 25 {
				s.move(prop, 0)
				s.ticks(60)
			}
		}},
	)
}
