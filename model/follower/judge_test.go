package follower

import (
	"math"
	"testing"

	"ticktap/model"
)

func TestJudgeThresholds(t *testing.T) {
	start := walk(0.25, 10, 1000)
	bothSides(t, "enough motion", 30, 31, func(n int) bool { return chase{ticks: n, path: start}.follows() })
	bothSides(t, "enough motion without a start", 32, 33, func(n int) bool { return chase{ticks: n, path: steady}.follows() })
	bothSides(t, "enough motion to judge again", 15, 16, func(n int) bool {
		var r Reading
		chase{ticks: 40, path: start}.judge(&r)
		return chase{ticks: n, path: start}.judge(&r) == Follows
	})
	bothSides(t, "fast enough", 0.019, 0.021, func(speed float64) bool { return chase{ticks: 50, path: walk(speed, 10, 1000)}.follows() })
	bothSides(t, "within reach", 8.1, 7.9, func(z float64) bool {
		return chase{ticks: 40, path: start, place: beside(start, vec{0, 0, z})}.follows()
	})
	bothSides(t, "abreast on a steady walk", 0.95, 0.85, func(steps float64) bool {
		return chase{ticks: 40, remote: true, path: steady, place: leading(steady, -steps)}.follows()
	})
	bothSides(t, "the whole of a stop", 11, 12, func(stood int) bool { return chase{ticks: 40 + stood, path: walk(0.25, -100, 40)}.follows() })
	bothSides(t, "a lead that is prediction", 0.19, 0.21, func(lead float64) bool {
		var r Reading
		var f model.Follower
		slow := walk(0.04, 10, 1000)
		chase{ticks: 40, path: slow, place: leading(slow, lead)}.judge(&r)
		r.Describe(&f)
		return f.Predicts
	})
	bothSides(t, "so steep that height is lag", 0.26, 0.24, func(level float64) bool {
		return behind(vec{0, 1}, vec{level, math.Sqrt(1 - level*level)}) > 0
	})
}
