package snapshot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"ticktap/model/event"
	"ticktap/model/rule"
)

var stalls = map[string]struct {
	blame string
	units []event.StampUnit
	play  func(s *scene)
}{
	"held up on the way": {"network", []event.StampUnit{event.Ticks, event.Millis, event.Unstamped}, func(s *scene) {
		s.run(1, tick, 11*tick)
		s.run(10, tick, 0)
	}},
	"snapshots skipped": {"server", []event.StampUnit{event.Ticks, event.Millis, event.Unstamped}, func(s *scene) {
		s.run(1, 11*tick, 11*tick)
	}},
	"a tick that overran": {"server", []event.StampUnit{event.Ticks}, func(s *scene) {
		s.run(1, tick, 11*tick)
	}},
}

func TestStarvedNamesWhoStalled(t *testing.T) {
	for name, c := range stalls {
		for _, unit := range c.units {
			t.Run(name+"/"+string(unit), func(t *testing.T) {
				play := func(changes ...string) *scene {
					s := newScene(t, "vixen", append(changes, "clock=first")...)
					s.unit = unit
					s.run(40, tick, tick)
					c.play(s)
					s.run(40, tick, tick)
					return s
				}
				f := play().finding(rule.Starved)
				if f.Blame != c.blame || f.Entity != "a" || !strings.Contains(f.Message, "550 ms would have sufficed") {
					t.Errorf("blames the %s: %s", f.Blame, f.Message)
				}
				play("delay=550ms", "extrapolate=0").expectHealthy()
			})
		}
	}
}

func TestStarvedWaitsOutALongClump(t *testing.T) {
	s := newScene(t, "vixen")
	s.run(20, tick, tick)
	s.run(1, tick, 25*tick)
	s.run(24, tick, ms)
	s.run(20, tick, tick)
	if f := s.finding(rule.Starved); f.Blame != "network" || f.Count != 1 {
		t.Errorf("%+v", f)
	}
}

func TestStarvedBlamesAFrozenSimulation(t *testing.T) {
	s := newScene(t, "vixen")
	s.unit = event.Millis
	for i := range 40 {
		gap := tick
		if i == 20 {
			gap = 10 * tick
		}
		s.deliver(gap, gap, nil, at("a", vec{0.05 * float64(i)}))
	}
	if f := s.finding(rule.Starved); f.Blame != "server" || f.Count != 1 {
		t.Errorf("%+v", f)
	}
}

func TestStarvedBlamesSettings(t *testing.T) {
	for want, changes := range map[string][]string{
		"A delay of 200 ms": {"extrapolate=0"},
		"capacity setting":  {"delay=1s", "capacity=3"},
	} {
		s := newScene(t, "vixen", changes...)
		s.run(40, 4*tick, 4*tick)
		if f := s.finding(rule.Starved); f.Blame != "setting" || !strings.Contains(f.Message, want) {
			t.Errorf("blames the %s: %s", f.Blame, f.Message)
		}
	}
}

func TestWarmUpAndStillnessAreNotStarvation(t *testing.T) {
	s := newScene(t, "vixen")
	s.ticks(20, at("statue", vec{1}))
	s.deliver(tick, 11*tick, nil)
	for range 10 {
		s.deliver(tick, 0, nil)
	}
	s.run(20, tick, tick)
	s.expectHealthy()
	if c := s.ledger.Counters; c.Starved == 0 || c.Buffered != 2 || c.Sampled < 60 {
		t.Errorf("%+v", c)
	}
}

func TestQuietDeltaStreamIsNotStarved(t *testing.T) {
	for _, unit := range []event.StampUnit{event.Ticks, event.Millis, event.Unstamped} {
		t.Run(fmt.Sprint(unit), func(t *testing.T) {
			s := newScene(t, "vixen")
			s.unit = unit
			x := 0.0
			for _, pause := range []time.Duration{tick, 3 * time.Second, 10 * tick, 8 * time.Second} {
				for gap, i := pause, 0; i < 20; gap, i = tick, i+1 {
					x += 0.1
					s.deliver(gap, gap, nil, at("a", vec{x}))
				}
			}
			s.wait(5 * time.Second)
			s.expectHealthy()
		})
	}
}
