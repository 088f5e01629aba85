package vanilla

import (
	"testing"
	"time"

	"ticktap/model/event"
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

func TestRedundantUpdateThresholds(t *testing.T) {
	bothSides(t, "the same text", 2, 3, func(times int) bool {
		s := newShowcase(t, 769)
		for range times {
			s.data(prop, saying("stone"))
		}
		return s.finds(rule.RedundantUpdate)
	})
	// Every second teleport is off by x and yaw.
	repeated := func(times int, apart time.Duration, x, yaw float64) bool {
		s := newShowcase(t, 769)
		for i := range times {
			odd := float64(i % 2)
			s.server(&event.Teleport{ID: prop, Pos: vec{x * odd}, Look: event.Look{Yaw: yaw * odd}})
			s.wait(apart)
		}
		return s.finds(rule.RedundantUpdate)
	}
	bothSides(t, "the same position", 19, 20, func(n int) bool { return repeated(n, 50*ms, 0, 0) })
	bothSides(t, "too often for the server's tracker", 10_100*ms, 9900*ms, func(d time.Duration) bool { return repeated(25, d, 0, 0) })
	bothSides(t, "a position off only by rounding", 2.1/4096, 1.9/4096, func(x float64) bool { return repeated(25, 50*ms, x, 0) })
	bothSides(t, "a yaw off only by rounding", 1.5, 1.3, func(yaw float64) bool { return repeated(25, 50*ms, 0, yaw) })
}
