package vanilla

import (
	"testing"
	"time"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func stepsAfter(t *testing.T, protocol int, kind string, gaps ...int) *scene {
	s := newScene(t, protocol)
	s.spawn(2, kind, vec{})
	s.glide(2, 2)
	for _, gap := range gaps {
		s.ticks(gap)
		if protocol < 777 {
			s.move(2, 0.5)
		} else {
			s.server(&event.Move{ID: 2, HasPos: true, Steps: []event.DeltaStep{{Delta: event.Delta{2048}, Ticks: 2}}})
		}
	}
	return s
}

func TestLateStepFreezesALivingEntity(t *testing.T) {
	s := stepsAfter(t, 777, "player", 2, 2, 3, 1, 2)
	if f := s.raised(rule.StepStutter, "150 ms after"); f.Count != 1 || s.ledger.Counters.Starved != 1 {
		t.Errorf("%+v", f)
	}
}

func TestStepStutterLookAlikes(t *testing.T) {
	stepsAfter(t, 777, "player", 2, 2, 2, 2).untroubled()
	stepsAfter(t, 777, "player", 2, 2, 4, 2).untroubled()
	stepsAfter(t, 777, "player", 2, 2, 12, 2).untroubled()
	stepsAfter(t, 776, "player", 2, 2, 3, 1, 2).untroubled()
	stepsAfter(t, 777, "item_display", 2, 2, 3, 1, 2).untroubled()
	stepsAfter(t, 777, "oak_boat", 2, 2, 3, 1, 2).untroubled()
}

func TestASlowServerIsNotTheStepQueuesFault(t *testing.T) {
	s := newScene(t, 777)
	s.spawn(2, "player", vec{})
	for tick := range 200 {
		if s.wait(62 * time.Millisecond); tick%20 == 0 {
			s.server(&event.GameTime{Ticks: int64(tick)})
		}
		if tick > 20 && tick%2 == 0 {
			s.server(&event.Move{ID: 2, HasPos: true, Steps: []event.DeltaStep{{Delta: event.Delta{2048}, Ticks: 2}}})
		}
	}
	if f := s.raised(rule.Starved, "16.1 TPS"); f.Blame != "server" || s.hasFound(rule.StepStutter) || !s.hasFound(rule.SlowServer) {
		t.Errorf("%+v", s.ledger.Findings())
	}
}

func TestAStopIsAStutterIfTheNextStepCatchesUp(t *testing.T) {
	stepsAfter(t, 777, "player", 2, 2, 4, 0, 2).raised(rule.StepStutter, "2 ticks in mid-walk: two steps")
}
