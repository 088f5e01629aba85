package vanilla

import (
	"math"
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func in1194(protocol int) bool    { return protocol == 762 }
func after1194(protocol int) bool { return protocol > 762 }

func TestRotationsAreNotNormalised(t *testing.T) {
	s := newShowcase(t, 772)
	s.data(prop, startIn(0), lasting(2), setting(event.FieldLeftRotation, func(m *event.Metadata) { m.LeftRotation = event.Quat{0, 1, 0, 1} }))
	s.ticks(2)
	if q := s.entity(prop).Display.Now.LeftRotation; math.Abs(q[1]-0.6) > 1e-6 || math.Abs(q[3]-1) > 1e-6 {
		t.Errorf("the rotation is %v, want (0, 0.6, 0, 1)", q)
	}
}

func TestFirstBlendCountsFromTheSpawn(t *testing.T) {
	for protocol, x := range map[int]float64{762: 1.12, 763: 4} {
		s := newShowcase(t, protocol)
		s.data(prop, lasting(40), shifted(4))
		s.ticks(1)
		s.expectShift(x)
	}
}

func TestSnapKeepsThePoseBefore(t *testing.T) {
	for protocol, x := range map[int]float64{762: 0.1, 763: 5} {
		s := newShowcase(t, protocol)
		s.blendTo(prop, 5, 0)
		s.ticks(20)
		s.data(prop, startIn(0), lasting(10))
		s.ticks(1)
		s.expectShift(x)
	}
}

func TestContentStartsNoBlend(t *testing.T) {
	for protocol, x := range map[int]float64{762: 0.1, 763: 5} {
		s := newShowcase(t, protocol)
		s.blendTo(prop, 5, 10)
		s.ticks(20)
		s.data(prop, startIn(0), saying("dirt"), turnedTo(event.BillboardVertical))
		s.ticks(1)
		s.expectShift(x)
		if got := s.entity(prop).Display.Billboard; got != event.BillboardVertical {
			t.Errorf("%d has billboard %v", protocol, got)
		}
	}
}

func TestLiveDurationLeavesTheLastFrameDrawn(t *testing.T) {
	for _, duration := range []int32{0, -1} {
		s := newShowcase(t, 762)
		s.blendTo(prop, 10, 10)
		s.ticks(5)
		s.data(prop, lasting(1)) // no frame is drawn with this
		s.blendTo(prop, 20, duration)
		s.ticks(1)
		if got := s.entity(prop).Display.From.Translation[0]; math.Abs(got-4.2) > 1e-6 {
			t.Errorf("with duration %d the blend is from %v, want 4.2", duration, got)
		}
	}
}

func TestReplaysOf1194(t *testing.T) {
	runDisplayCases(t, rule.GhostReplay,
		displayCase{name: "timing after a snap", raises: in1194, numbers: map[string]float64{"jump": 3}, play: func(s showcase) {
			s.blendTo(prop, 3, 0)
			s.ticks(3)
			s.data(prop, startIn(0), lasting(10))
		}},
		displayCase{name: "a start with a billboard", raises: in1194, numbers: map[string]float64{"jump": 3}, play: func(s showcase) {
			s.blendTo(prop, 3, 4)
			s.ticks(8)
			s.data(prop, startIn(0), turnedTo(event.BillboardVertical))
		}},
		displayCase{name: "a start with an opacity", play: func(s showcase) {
			s.blendTo(prop, 3, 4)
			s.ticks(8)
			s.data(prop, startIn(0), faded(100))
		}},
	)
}

func TestFirstBlendWithoutAStart(t *testing.T) {
	// The transform takes effect 11 ticks after the spawn.
	runDisplayCases(t, rule.BlendSkipped,
		displayCase{name: "most of it is left", raises: after1194, hints: func(protocol int) bool { return protocol == 762 }, play: func(s showcase) { s.data(prop, lasting(23), shifted(3)) }},
		displayCase{name: "half of it has gone by", raises: inAll, play: func(s showcase) { s.data(prop, lasting(22), shifted(3)) }},
	)
}
