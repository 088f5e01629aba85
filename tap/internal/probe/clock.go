package probe

import (
	"slices"
	"time"
)

// clockWindow is how many batches the clock remembers: about six seconds. That is
// enough for one to come without waiting, and too short for two clocks to drift.
const clockWindow = 64

// clock turns a page's times into the tap's. A batch can be late but never
// early, so the one that was quickest says when the page's clock began.
type clock struct {
	starts []time.Time
	// roundTrip is the least that was measured to the page, or 0.
	roundTrip time.Duration
	last      time.Time
}

func (c *clock) addBatch(sent time.Duration, arrived time.Time) {
	c.starts = append(c.starts[max(0, len(c.starts)+1-clockWindow):], arrived.Add(-sent))
}

func (c *clock) addRoundTrip(d time.Duration) {
	if c.roundTrip == 0 || d < c.roundTrip {
		c.roundTrip = d
	}
}

// start is the tap's time at 0 on the page's clock. It needs a batch.
func (c *clock) start() time.Time {
	return slices.MinFunc(c.starts, time.Time.Compare).Add(-c.roundTrip / 2)
}

// frameTime never goes back, even when a quicker batch has moved the start.
func (c *clock) frameTime(at time.Duration) time.Time {
	if t := c.start().Add(at); t.After(c.last) {
		c.last = t
	}
	return c.last
}
