package vanilla

import (
	"testing"
	"time"

	"ticktap/model/event"
	"ticktap/model/rule"
)

// idle is a server that sends only its game time, and has run at full speed for 3 s.
func idle(t *testing.T) *ticking {
	s := newTicking(t, "pig", 3)
	s.paused = true
	s.run(61, normalTick)
	return s
}

func TestSlowServerIsOneFindingWithItsSpan(t *testing.T) {
	s := idle(t)
	from := s.now
	s.run(400, 70*ms)
	until := s.now
	s.run(100, normalTick)
	if f := s.raised(rule.SlowServer, "14.3 of its 20 ticks a second for 28 s"); f.At != from || f.Until != until || f.Blame != "server" {
		t.Errorf("%+v", f)
	}
}

func TestSlowServerThresholds(t *testing.T) {
	slow := func(ticks int, tick time.Duration) bool {
		s := idle(t)
		s.run(ticks, tick)
		s.run(60, normalTick)
		return s.finds(rule.SlowServer)
	}
	bothSides(t, "slow", 55*ms, 56*ms, func(d time.Duration) bool { return slow(200, d) })
	bothSides(t, "for long enough", 60, 80, func(n int) bool { return slow(n, 70*ms) })
	bothSides(t, "told while it lasts", 100, 120, func(n int) bool {
		s := idle(t)
		s.run(n, 70*ms)
		return s.hasFound(rule.SlowServer)
	})
	bothSides(t, "a better second doesn't end the run", 52*ms, 53*ms, func(d time.Duration) bool {
		s := idle(t)
		s.run(40, 70*ms)
		s.run(20, d)
		s.run(40, 70*ms)
		return s.finds(rule.SlowServer)
	})
}

func TestSlowServerLookAlikes(t *testing.T) {
	for name, play := range map[string]func(*ticking){
		"one stall":          func(s *ticking) { s.wait(8 * time.Second) },
		"a link that clears": func(s *ticking) { s.run(100, 60*ms); s.run(20, 0) },
		"tick rate": func(s *ticking) {
			s.server(&event.TickRate{Rate: 5})
			s.run(110, 200*ms)
			s.server(&event.TickRate{Rate: 20})
		},
		"a high rate that is missed": func(s *ticking) { s.server(&event.TickRate{Rate: 100}); s.run(600, 20*ms) },
		"short freezes": func(s *ticking) {
			for range 8 {
				s.server(&event.TickRate{Rate: 20, Frozen: true})
				s.wait(400 * ms)
				s.server(&event.TickRate{Rate: 20})
				s.run(20, normalTick)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := idle(t)
			play(s)
			s.run(60, normalTick)
			s.untroubled()
		})
	}
}
