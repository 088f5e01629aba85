package vanilla

import (
	"time"

	"ticktap/model"
)

const (
	// tpsWindow is the time over which the server's tick rate is averaged.
	tpsWindow = 5 * time.Second
	// slowServer is the share of its tick rate under which a server counts as slow.
	slowServer = 0.9
)

// reading is the server's game time, and when it came.
type reading struct {
	at    time.Duration
	ticks int64
	// lost is the server's lost time by then.
	lost time.Duration
}

// serverClock follows the server's ticks through the game time that it sends.
type serverClock struct {
	// readings are at least a second apart, newest last.
	readings [8]reading
	count    int
	last     reading
	// lost is how far the server has fallen behind real time in all. Delay on
	// the way adds to it only until the next reading that comes on time.
	lost time.Duration
	slow bool
}

func (s *serverClock) observe(now reading, tick time.Duration) {
	// Another world's clock, or a /time command, says nothing about ticks.
	ticks := now.ticks - s.last.ticks
	if s.count > 0 && (ticks < 0 || ticks > int64((now.at-s.last.at+time.Minute)/tick)) {
		s.count = 0
	}
	if s.count > 0 {
		s.lost += now.at - s.last.at - time.Duration(ticks)*tick
	}
	now.lost = s.lost
	s.last = now
	if s.count > 0 && now.at-s.readings[s.count-1].at < time.Second*9/10 {
		return
	}
	if s.count == len(s.readings) {
		s.count = copy(s.readings[:], s.readings[1:])
	}
	s.readings[s.count] = now
	s.count++
}

// tps is the server's ticks a second lately.
func (s *serverClock) tps() model.Measure {
	if s.count < 2 {
		return model.Measure{}
	}
	first := s.count - 2
	for first > 0 && s.last.at-s.readings[first].at < tpsWindow {
		first--
	}
	from := s.readings[first]
	return model.Number(float64(s.last.ticks-from.ticks) / (s.last.at - from.at).Seconds())
}

// slowest is the lowest rate in the last few intervals, which shows a dip before the average does.
func (s *serverClock) slowest(rate float64) float64 {
	for i := max(1, s.count-3); i < s.count; i++ {
		from, to := s.readings[i-1], s.readings[i]
		rate = min(rate, float64(to.ticks-from.ticks)/(to.at-from.at).Seconds())
	}
	return rate
}

// lostSince returns the time lost since the last reading before a moment, and how long that was measured over.
func (s *serverClock) lostSince(at time.Duration) (lost, over time.Duration) {
	if s.count == 0 {
		return 0, 0
	}
	first := s.count - 1
	for first > 0 && s.readings[first].at > at {
		first--
	}
	return s.lost - s.readings[first].lost, s.last.at - s.readings[first].at
}

// forget drops the readings.
func (s *serverClock) forget() { s.count, s.slow = 0, false }

func (w *World) gameTime(at time.Duration, ticks int64) {
	s := &w.server
	switch {
	case w.clock.frozen:
		s.forget()
	case s.count > 0 && ticks == s.last.ticks:
		// Some servers have no game time and always send the same. They have nothing to wait for.
		if at-s.last.at >= time.Second/2 {
			w.judgeOverdue()
		}
	default:
		s.observe(reading{at: at, ticks: ticks}, time.Duration(float64(time.Second)/w.clock.rate))
		tps := s.tps()
		s.slow = tps.Known && tps.Value < slowServer*w.clock.rate
		w.stall.measure(at, s.lost)
		if s.count > 1 && s.readings[s.count-1].at == at {
			w.judgeOverdue()
		}
	}
}
