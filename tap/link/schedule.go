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

// Due returns when the next message arrives: never before it was sent, nor
// before the message ahead of it.
func (s *Schedule) Due(c Conditions, sent time.Duration) time.Duration {
	if c.Seed != s.seed {
		s.reseed(c.Seed)
	}
	// Every message draws twice, so that changing the jitter doesn't move the losses.
	wobble, fate := s.draw()-0.5, s.draw()
	delay := max(0, c.Lag/2+time.Duration(wobble*float64(2*c.Jitter)))

	// The sender's timeout doubles each time that the same message is lost.
	timeout, chance := c.Lag+max(leastMargin, 2*c.Jitter), c.Loss
	for retry := 0; retry < mostRetries && fate < chance; retry++ {
		delay += timeout << retry
		chance *= c.Loss
	}
	s.last = max(s.last, sent+delay.Truncate(time.Microsecond))
	return s.last
}
