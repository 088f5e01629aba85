package snapshot

import (
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestSlowServerClockDrifts(t *testing.T) {
	s := newScene(t, "vixen")
	s.run(400, tick, tick+ms/2)
	if f := s.finding(rule.ClockDrift); f.Numbers[0].Value < 100 || len(s.ledger.Findings()) != 1 {
		t.Errorf("%+v", s.ledger.Findings())
	}
}

func TestAGuessedTickRateProvesNoDrift(t *testing.T) {
	s := newScene(t, "vixen")
	s.send(&event.Hello{Guessed: true})
	s.run(400, tick, tick+ms/2)
	s.expectHealthy()
}

func TestJitterIsNotDrift(t *testing.T) {
	s := newScene(t, "vixen")
	for range 200 {
		s.run(1, tick, 3*tick)
		s.run(2, tick, 0)
	}
	s.expectHealthy()
}
