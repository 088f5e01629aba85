package link

import (
	"math/rand/v2"
	"time"

	"ticktap/replay/record"
)

const (
	// leastMargin is what Linux waits for an acknowledgement, at the least, beyond the round trip.
	leastMargin = 200 * time.Millisecond
	// mostRetries lets a message through in the end, however bad the link.
	mostRetries = 5
)

// Schedule says when the messages of one direction of one connection arrive.
// It reads no clock: the same calls always give the same answers.
type Schedule struct {
	stream uint64
	seed   uint64
	luck   rand.PCG
	last   time.Duration
}

// NewSchedule returns the schedule for a direction of the connection with the given number.
func NewSchedule(conn int, dir record.Dir) *Schedule {
	s := &Schedule{stream: uint64(conn)<<1 | uint64(dir)}
	s.reseed(0)
	return s
}

func (s *Schedule) reseed(seed uint64) {
	s.seed = seed
	s.luck.Seed(seed, s.stream)
}

// draw returns a number from 0 up to 1.
func (s *Schedule) draw() float64 { return float64(s.luck.Uint64()>>11) / (1 << 53) }

// Due returns when the next message arrives if every loss waits for the
// timeout: never before it was sent, nor before the message ahead of it.
func (s *Schedule) Due(c Conditions, sent time.Duration) time.Duration {
	trip := s.trip(c, sent)
	s.last = max(s.last, trip.due())
	return s.last
}

// trip draws the luck of the next message.
func (s *Schedule) trip(c Conditions, sent time.Duration) trip {
	if c.Seed != s.seed {
		s.reseed(c.Seed)
	}
	// Every message draws twice, so that changing the jitter doesn't move the losses.
	wobble, fate := s.draw()-0.5, s.draw()
	t := trip{
		sent:    sent,
		delay:   max(0, c.Lag/2+time.Duration(wobble*float64(2*c.Jitter))).Truncate(time.Microsecond),
		timeout: c.Lag + max(leastMargin, 2*c.Jitter),
	}
	for chance := c.Loss; t.losses < mostRetries && fate < chance; chance *= c.Loss {
		t.losses++
	}
	return t
}

// trip is the way of one message, from its latest try on.
type trip struct {
	sent, delay, timeout time.Duration
	// losses is how many tries are still to be lost, that one included.
	losses int
}

// due returns the arrival if nothing more is sent. The timeout doubles each time that it ends.
func (t *trip) due() time.Duration { return t.sent + t.timeout*(1<<t.losses-1) + t.delay }

// reveal takes a later message that gets through. Its acknowledgement comes
// one round trip later and shows the hole, so the sender tries again at once,
// as in TCP's RACK. It reports whether the arrival is now certain.
func (t *trip) reveal(sent, roundTrip time.Duration) bool {
	acknowledged := sent + roundTrip
	for t.losses > 0 && t.sent+t.timeout <= acknowledged {
		t.sent, t.timeout, t.losses = t.sent+t.timeout, 2*t.timeout, t.losses-1
	}
	if t.losses > 0 && sent >= t.sent {
		t.sent, t.losses = acknowledged, t.losses-1
	}
	return t.losses == 0
}
