package vanilla

import (
	"math"
	"testing"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// spinning plays blends to each of the angles, one after the other.
func spinning(ticks int32, angles ...float64) func(showcase) {
	return func(s showcase) {
		for _, angle := range angles {
			s.data(prop, startIn(0), lasting(ticks), leftIs(about(vec{1, 2, 2}, angle)))
			s.ticks(int(ticks))
		}
	}
}

// yawing plays glides to each of the angles, a gap apart.
func yawing(ticks int32, gap int, angles ...float64) func(showcase) {
	return func(s showcase) {
		s.glide(prop, ticks)
		for _, yaw := range angles {
			s.ticks(gap)
			s.server(&event.Teleport{ID: prop, Look: event.Look{Yaw: yaw}})
		}
	}
}

func TestSpinAliased(t *testing.T) {
	runDisplayCases(t, rule.SpinAliased,
		displayCase{name: "half turns", raises: inAll, numbers: map[string]float64{"sent_degrees": 180}, play: spinning(4, 180, 360, 540)},
		displayCase{name: "three quarters", raises: inAll, numbers: map[string]float64{"sent_degrees": 270, "drawn_degrees": 90}, play: spinning(15, 270, 540, 810)},
		displayCase{name: "a full turn", raises: inAll, numbers: map[string]float64{"drawn_degrees": 0}, play: spinning(30, 360)},
		displayCase{name: "a full turn on the right", raises: inAll, play: func(s showcase) {
			s.data(prop, startIn(0), lasting(8), rightIs(about(vec{0, 0, 1}, 359)))
		}},
		displayCase{name: "thirds", play: spinning(10, 120, 240, 360, 480, 600, 720)},
		displayCase{name: "wide steps that wrap at 360", play: spinning(10, 170, 340, 150, 320, 130, 300, 110)},
		displayCase{name: "a slow spin that wraps", play: func(s showcase) {
			s.data(prop, leftIs(about(vec{1, 2, 2}, 357)))
			s.ticks(20)
			spinning(20, 358, 359, 0, 1)(s)
		}},
		displayCase{name: "to and fro across the wrap", play: spinning(10, 140, -140, 140, -140, 140, -140)},
		displayCase{name: "a change of sign in each frame", play: spinning(5, 370, 20, 390, 40, 410)},
		displayCase{name: "a change of sign alone", hints: inAll, play: func(s showcase) {
			s.data(prop, startIn(0), lasting(10), leftIs(event.Quat{0, 0, 0, -1}))
		}},
		displayCase{name: "snaps", play: func(s showcase) {
			for i := range 4 {
				s.data(prop, spun(math.Pi*float64(i)))
				s.ticks(20)
			}
		}},
		displayCase{name: "yaw in half turns", since: 764, raises: inAll, play: yawing(6, 6, 180, 0, 180)},
		displayCase{name: "yaw in full turns", since: 764, raises: inAll, play: yawing(20, 20, 360, 720, 1080)},
		displayCase{name: "yaw in thirds", since: 764, play: yawing(6, 6, 120, 240, 0, 120, 240, 360, 480)},
		displayCase{name: "a guard that faces about", since: 764, play: yawing(3, 40, 180, 0, 180)},
	)
}

func TestSpinAliasedThresholds(t *testing.T) {
	warns := func(play func(showcase)) bool {
		s := newShowcase(t, 769)
		play(s)
		return s.warnsOf(rule.SpinAliased)
	}
	bothSides(t, "half a turn", 179.97, 179.99, func(a float64) bool { return warns(spinning(10, a)) })
	bothSides(t, "a half turn to watch", 9, 10, func(ticks int32) bool { return warns(spinning(ticks, 180)) })
	bothSides(t, "a full turn", 357.9, 358.1, func(a float64) bool { return warns(spinning(10, a)) })
	bothSides(t, "a full turn to watch", 2, 3, func(ticks int32) bool { return warns(spinning(ticks, 360)) })
	bothSides(t, "backwards", 306, 304, func(a float64) bool { return warns(spinning(10, a, 2*a)) })
	bothSides(t, "backwards again", 1, 2, func(n int) bool { return warns(spinning(10, []float64{200, 400}[:n]...)) })
	bothSides(t, "one spin", 9, 8, func(gap int) bool { return warns(yawing(6, gap, 180, 0)) })
}

// about is a turn in degrees, with the sign that its angle gives.
func about(axis vec, angle float64) event.Quat {
	return model.Spin(event.NoRotation, axis.Mul(angle*degree/axis.Len()))
}
