package serve

import (
	"context"
	"time"
)

// beatEvery is far below the timeout of any client.
const beatEvery = 2 * time.Second

// clock paces one performance. Each moment is reckoned from one origin, so
// that late wake-ups don't add up.
type clock struct {
	speed float64
	// at is the time in the recording that origin stands for. origin is zero until the clock runs.
	at     time.Duration
	origin time.Time
	// beat keeps the client alive. It is called only from within the clock's methods.
	beat     func() error
	nextBeat time.Time
}

func newClock(s *Server, beat func() error) *clock {
	return &clock{speed: s.Speed, at: s.Show.start, beat: beat, nextBeat: time.Now().Add(beatEvery)}
}

func (c *clock) due(at time.Duration) time.Time {
	return c.origin.Add(time.Duration(float64(at-c.at) / c.speed))
}

// reach waits until the message recorded at a time is due.
func (c *clock) reach(ctx context.Context, at time.Duration) error {
	if c.origin.IsZero() && at >= c.at {
		c.origin = time.Now()
	}
	if c.origin.IsZero() {
		return c.sleep(ctx, time.Time{})
	}
	return c.sleep(ctx, c.due(at))
}

// resume follows a wait for the client, so that what comes after at isn't sent in a rush.
func (c *clock) resume(at time.Duration) {
	if now := time.Now(); !c.origin.IsZero() && now.After(c.due(at)) {
		c.at, c.origin = at, now
	}
}

// linger beats until ctx ends or a beat fails.
func (c *clock) linger(ctx context.Context) error {
	for {
		if err := c.sleep(ctx, c.nextBeat); err != nil {
			return err
		}
	}
}

func (c *clock) sleep(ctx context.Context, until time.Time) error {
	for ctx.Err() == nil {
		now := time.Now()
		if !now.Before(c.nextBeat) {
			c.nextBeat = now.Add(beatEvery)
			if err := c.beat(); err != nil {
				return err
			}
		}
		if !now.Before(until) {
			return nil
		}
		select {
		case <-ctx.Done():
		case <-time.After(min(time.Until(until), time.Until(c.nextBeat))):
		}
	}
	return ctx.Err()
}
