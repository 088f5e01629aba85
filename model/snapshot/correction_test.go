package snapshot

import (
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

// predict sends an input, and a snapshot that acknowledges one with a position.
func (s *scene) predict(input, ack int, x float64) {
	s.send(&event.Input{Number: int64(input), HasPos: true, Pos: vec{float64(input)}})
	s.ticks(1, event.Update{ID: "me", Set: event.PartPos | event.PartAck, Pos: vec{x}, Ack: int64(ack)})
}

func TestACorrectionCountsOnceThoughTheEngineReportsIt(t *testing.T) {
	s := newScene(t, "vixen")
	s.predict(1, 1, 1)
	s.expectHealthy()
	s.predict(2, 2, 2.5)
	s.send(&event.Correction{})
	if f := s.finding(rule.Correction); f.Entity != "me" || f.Count != 1 {
		t.Errorf("%+v", f)
	}
}

func TestEachStallOfTheAcksIsSeenOnce(t *testing.T) {
	for held, want := range map[int]int{20: 0, 22: 2, 60: 2} {
		s := newScene(t, "vixen")
		for n := range 2 * held {
			ack := n - n%held
			s.predict(n+1, ack+1, float64(ack+1))
		}
		if want == 0 {
			s.expectHealthy()
		} else if f := s.finding(rule.AckStalled); f.Count != want {
			t.Errorf("held for %d ticks: %+v", held, f)
		}
	}
}
