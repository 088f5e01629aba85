package predict

import (
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

const frame = 20 * time.Millisecond

type scene struct {
	*Player
	p event.Packet
}

// walking has sent n inputs, each of which moves by 1.
func walking(n int) *scene {
	s := &scene{Player: New(0.01)}
	for i := 1; i <= n; i++ {
		s.send(i, float64(i))
	}
	return s
}

func (s *scene) send(n int, x float64) {
	s.p.At += frame
	s.Input(&s.p, &event.Input{Number: int64(n), HasPos: true, Pos: event.Vec{x}}, time.Second, "")
}

func (s *scene) diverges(n int, x float64) bool {
	_, diverged := s.Ack(&s.p, "me", int64(n), event.Vec{x})
	return diverged
}

func (s *scene) drawn(after time.Duration) (e model.Entity) {
	s.Describe(&e, s.p.At+after, frame)
	return e
}

func TestTheLatest4096InputsAreCompared(t *testing.T) {
	for n, want := range map[int]bool{4096: true, 4097: false} {
		if s := walking(n); s.WaitingSince(time.Hour) != n || s.diverges(1, 9) != want {
			t.Errorf("the first of %d inputs should be compared: %v", n, want)
		}
	}
}

func TestAStepBackOfOver32RestartsTheNumbering(t *testing.T) {
	for back, want := range map[int]bool{32: false, 33: true} {
		s := walking(100)
		s.diverges(100, 100)
		if s.send(100-back, 0); (s.Oldest() != nil) != want {
			t.Errorf("%d back should be a new input: %v", back, want)
		}
	}
}

// The client is put right by 1, and its next position shows only a part of that.
func TestACorrectionIsUnreadOnlyIfThePathFitsMuchBetter(t *testing.T) {
	for shown, want := range map[float64]float64{0.1875: 7.1875, 0.25: 6.25} {
		s := walking(5)
		s.diverges(2, 3)
		if s.send(6, 6+shown); s.drawn(0).Drawn.X() != want {
			t.Errorf("with %g shown, drawn at %v", shown, s.drawn(0).Drawn)
		}
	}
}

// A client that has put itself right early shows a correction that is by now some way back.
func TestTheLatest64CorrectionsExplainAPosition(t *testing.T) {
	for later, want := range map[int]bool{63: false, 64: true} {
		s := walking(3)
		s.send(4, 4.5)
		s.diverges(1, 1.5)
		for i := range later {
			s.diverges(1, float64(10+i))
		}
		s.floor = basis{}
		if s.diverges(4, float64(12+later)) != want {
			t.Errorf("after %d more corrections, it should diverge: %v", later, want)
		}
	}
}

func TestMotionLapsesAfterTwoGaps(t *testing.T) {
	for after, want := range map[time.Duration]float64{2 * frame: 6, 2*frame + 1: 5} {
		if got := walking(5).drawn(after).Predicted.X(); got != want {
			t.Errorf("after %v, predicted %g", after, got)
		}
	}
}

func TestInputsThatComeAtOnceAreAFrameApart(t *testing.T) {
	s := walking(1)
	s.p.At -= frame
	s.send(2, 2)
	if got := s.drawn(0).Predicted.X(); got < 3.19 || got > 3.21 {
		t.Errorf("predicted %g, want 60 a second for 20 ms", got)
	}
}
