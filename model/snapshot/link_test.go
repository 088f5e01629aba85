package snapshot

import (
	"testing"
	"time"

	"ticktap/model/event"
	"ticktap/model/rule"
)

// changeLag moves the simulated link to another round trip, with a stall of the server besides.
func (s *scene) changeLag(lag, stall time.Duration) {
	shift := lag/2 - s.ledger.Link.Delay
	s.ledger.Link.Change(s.now, lag)
	if shift >= 0 {
		s.run(1, tick, tick+shift+stall)
		return
	}
	// What is under way comes first, and holds up the rest.
	s.run(int(-shift/tick), tick, tick)
	s.run(int(-shift/tick), tick, 0)
}

func TestALongerLagIsBlamedOnTheLink(t *testing.T) {
	for _, unit := range []event.StampUnit{event.Ticks, event.Millis, event.Unstamped} {
		for _, clock := range []string{"min", "first", "resync", "average", "arrival"} {
			s := newScene(t, "geckos", "clock="+clock)
			s.unit = unit
			s.run(150, tick, tick)
			s.changeLag(600*ms, 0)
			s.run(300, tick, tick)
			if f := s.finding(rule.Starved); f.Blame != "link" || f.Severity != rule.Info || s.ledger.FindingCount() != 1 {
				t.Errorf("unit %v, clock %s: %+v", unit, clock, s.ledger.Findings())
			}
		}
	}
}

func TestALagThatWasRaisedDuringARest(t *testing.T) {
	s := newScene(t, "geckos", "clock=min")
	s.ticks(150, at("a", vec{8}))
	s.ledger.Link.Change(s.now, 600*ms)
	s.deliver(tick, tick+300*ms, nil, at("a", vec{8}))
	s.ticks(9, at("a", vec{8}))
	s.run(300, tick, tick)
	if f := s.finding(rule.Starved); f.Blame != "link" {
		t.Errorf("%+v", f)
	}
}

func TestAShorterLagIsNoDrift(t *testing.T) {
	s := newScene(t, "vixen")
	s.ledger.Link.Delay = 400 * ms
	s.run(150, tick, tick)
	s.changeLag(0, 0)
	s.run(300, tick, tick)
	s.expectHealthy()
}

func TestAChangeOfLagHidesNoFault(t *testing.T) {
	s := newScene(t, "geckos")
	s.run(150, tick, tick)
	s.changeLag(100*ms, time.Second)
	s.run(150, tick, tick)
	if f := s.finding(rule.Starved); f.Blame != "server" {
		t.Errorf("%+v", f)
	}
	s.run(400, tick, tick+ms)
	s.finding(rule.ClockDrift)
}

func TestStarvedMovingIsWhatAPlayerSaw(t *testing.T) {
	s := newScene(t, "geckos", "clock=min")
	s.run(40, tick, tick)
	s.ticks(10, at("a", vec{2}))
	s.deliver(20*tick, 20*tick, nil, at("a", vec{2}))
	s.expectHealthy()
	rested := s.ledger.Counters
	if rested.Starved < 15 || rested.StarvedMoving != 0 {
		t.Errorf("after a warm-up and a rest: %+v", rested)
	}
	s.run(40, tick, tick)
	s.clump(10, 0)
	s.run(20, tick, tick)
	s.finding(rule.Starved)
	if c := s.ledger.Counters; c.StarvedMoving > c.Starved-rested.Starved || c.StarvedMoving < 7 {
		t.Errorf("after a stall of 7 ticks: %+v", c)
	}
}
