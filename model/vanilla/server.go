package vanilla

import (
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/vanilla/internal/client"
)

const (
	// tpsWindow is the time over which the server's tick rate is averaged.
	tpsWindow = 5 * time.Second
	// slowServer is the share of its tick rate under which a server counts as slow.
	slowServer = 0.9
	// stuckAfter is how long the same game time must last to show that the server has no clock.
	stuckAfter = time.Second / 2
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
	// linkDelay is the delay of the simulated link that the readings allow for.
	linkDelay time.Duration
	// news is what the latest game time said.
	news clockNews
}

// clockNews is what a game time adds to those before it.
type clockNews uint8

const (
	nothingNew clockNews = iota
	// noClock is a server that always sends the same time, so that there is nothing to wait for.
	noClock
	// advanced is a later time, and newReading one that is also late enough to give a rate.
	advanced
	newReading
)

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

// allowFor moves the earlier readings to when they would have come over the simulated link as it is now.
func (s *serverClock) allowFor(link *model.Link, now reading, tick time.Duration) {
	shift := link.Delay - s.linkDelay
	if now.at <= link.SettledAt+tick { // under way, or held up by what was, it may have had only part of the change
		late := now.at - s.last.at - time.Duration(now.ticks-s.last.ticks)*tick
		shift = min(max(late, min(shift, 0)), max(shift, 0))
	}
	s.linkDelay += shift
	s.last.at += shift
	for i := range s.count {
		s.readings[i].at += shift
	}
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

// interval is how far apart the last two readings came, if there are two.
func (s *serverClock) interval() (time.Duration, bool) {
	if s.count < 2 {
		return 0, false
	}
	return s.readings[s.count-1].at - s.readings[s.count-2].at, true
}

// forget drops the readings.
func (s *serverClock) forget() { s.count, s.slow = 0, false }

func (s *serverClock) gameTime(p *event.Packet, ticks int64, clock *client.Clock, link *model.Link) {
	s.news = nothingNew
	switch {
	case clock.Frozen:
		s.forget()
	case s.count > 0 && ticks == s.last.ticks:
		if p.At-s.last.at >= stuckAfter {
			// The server runs, so the time that its clock stands is not lost.
			s.news, s.slow, s.last.at = noClock, false, p.At
			s.readings[0], s.count = s.last, 1
		}
	default:
		now, tick := reading{at: p.At, ticks: ticks}, time.Duration(float64(time.Second)/clock.Rate)
		s.allowFor(link, now, tick)
		s.observe(now, tick)
		tps := s.tps()
		s.slow, s.news = tps.Known && tps.Value < slowServer*clock.Rate, advanced
		if s.count > 1 && s.readings[s.count-1] == s.last {
			s.news = newReading
		}
	}
}
