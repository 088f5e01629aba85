package snapshot

import (
	"strings"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestJumpSnapsAndIsAFaultUnlessDeclared(t *testing.T) {
	for _, isBody := range []bool{false, true} {
		for _, declared := range []bool{false, true} {
			s := newScene(t, "vixen")
			u := event.Update{ID: "a", Set: event.PartPos | event.PartBody | event.PartTeleport, Body: isBody}
			s.ticks(10, u)
			if u.Pos[0] = 9; declared {
				u.Teleport++
			}
			s.ticks(1, u)
			if !isBody {
				s.wait(tick + 10*ms)
				s.expect("a", model.Snapped, vec{9})
			}
			if declared {
				s.expectHealthy()
			} else if f := s.finding(rule.HardSnap); s.ledger.Counters.HardSnaps != 1 || f.Numbers[0].Value != 9 {
				t.Errorf("%+v", f)
			}
			if corrected := s.ledger.Counters.Corrections == 1; corrected != (isBody && !declared) {
				t.Errorf("body %v, declared %v: %+v", isBody, declared, s.ledger.Counters)
			}
		}
	}
}

func TestBodySnapsPastItsAngle(t *testing.T) {
	s := newScene(t, "vixen")
	u := event.Update{ID: "a", Set: event.PartPos | event.PartBody | event.PartRot, Body: true, Rot: event.NoRotation}
	s.ticks(2, u)
	u.Rot = event.Quat{0, 1, 0, 0}
	s.ticks(1, u)
	if f := s.finding(rule.HardSnap); !strings.Contains(f.Message, "180°") {
		t.Error(f.Message)
	}
}

func TestBodyOnItsCourseIsNotCorrectedByJitter(t *testing.T) {
	s := newScene(t, "vixen")
	for i := range 20 {
		u := event.Update{ID: "a", Set: event.PartPos | event.PartBody | event.PartVel, Body: true, Pos: vec{0.1 * float64(i)}, Vel: vec{2}}
		s.deliver(tick, tick+time.Duration(i%2*2-1)*20*ms, nil, u)
	}
	s.expectHealthy()
	if c := s.ledger.Counters; c.Corrections != 0 || c.Buffered != 0 {
		t.Errorf("%+v", c)
	}
}
