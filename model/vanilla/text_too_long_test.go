package vanilla

import (
	"strings"
	"testing"

	"ticktap/model/rule"
)

func TestTextTooLong(t *testing.T) {
	runDisplayCases(t, rule.TextTooLong,
		displayCase{name: "one over", raises: inAll, numbers: map[string]float64{"characters": 32001}, play: func(s showcase) {
			s.data(prop, saying(strings.Repeat("a", 32_001)))
		}},
		displayCase{name: "at the limit", play: func(s showcase) {
			s.data(prop, saying(strings.Repeat("a", 32_000)))
		}},
		displayCase{name: "long only in bytes", play: func(s showcase) {
			s.data(prop, saying(strings.Repeat("█", 20_000)))
		}},
	)
}
