package vanilla

import (
	"time"

	"ticktap/model"
)

// tpsWindow is the time over which the server's tick rate is averaged.
const tpsWindow = 5 * time.Second

// reading is the server's game time, and when it came.
type reading struct {
	at    time.Duration
	ticks int64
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

func (w *World) gameTime(at time.Duration, ticks int64) {
	if w.clock.frozen {
		w.server.count = 0
		return
	}
	w.server.observe(reading{at, ticks}, time.Duration(float64(time.Second)/w.clock.rate))
}
