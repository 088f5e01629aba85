package client

import (
	"math"
	"time"
)

// clockKind is how a client maps its own time to the server's.
type clockKind string

const (
	// clockFirst fixes the offset at the first snapshot.
	clockFirst clockKind = "first"
	// clockMin takes the smallest offset seen lately.
	clockMin clockKind = "min"
	// clockArrival ignores stamps.
	clockArrival clockKind = "arrival"
	// clockResync is clockFirst, but starts again from any snapshot that is far off.
	clockResync clockKind = "resync"
	// clockAverage follows a moving average.
	clockAverage clockKind = "average"
	// clockPing is set by round trips. Without them it is clockMin.
	clockPing clockKind = "ping"
)

const (
	// resyncAt is in seconds, as geckos.io has it.
	resyncAt = 0.050
	// averageWeight is how far one snapshot moves [clockAverage].
	averageWeight = 0.1
	// meanWeight and jitterWeight are those of RFC 6298.
	meanWeight, jitterWeight = 0.125, 0.25
	// delayJitters is how many deviations an automatic delay covers, as Vixen has it.
	delayJitters = 2
	// reliableShare of the window must have had snapshots, or its least offset may be one late snapshot's.
	reliableShare = 0.5
	// floorSeconds is what "lately" means: longer than a stall, and short enough to follow a drift.
	floorSeconds = 5
	// FloorWindow is how far back [Client.LeastOffset] looks.
	FloorWindow = floorSeconds * time.Second
)

// clock estimates the offset, in seconds, of arrival time over server time.
type clock struct {
	started bool
	// These are the offsets by the kinds of clock that keep their own.
	first, average, resync float64
	floor                  floor
	// mean and jitter are the RFC 6298 average and deviation of the offsets.
	mean, jitter float64
}

func (c *clock) observe(arrival time.Duration, stamp float64) {
	offset := arrival.Seconds() - stamp
	if !c.started {
		*c = clock{started: true, first: offset, average: offset, resync: offset, mean: offset}
	}
	c.floor.add(arrival, offset)
	c.jitter += (math.Abs(offset-c.mean) - c.jitter) * jitterWeight
	c.mean += (offset - c.mean) * meanWeight
	c.average += (offset - c.average) * averageWeight
	// The margin keeps a difference of exactly 50 ms from counting as more.
	if math.Abs(offset-c.resync) > resyncAt+1e-9 {
		c.resync = offset
	}
}

func (c *clock) offset(kind clockKind) float64 {
	switch kind {
	case clockFirst:
		return c.first
	case clockAverage:
		return c.average
	case clockResync:
		return c.resync
	case clockArrival:
		return 0
	default:
		return c.floor.least
	}
}

// floor is the smallest value of the last few seconds, kept by the half second.
type floor struct {
	slots [2 * floorSeconds]struct {
		// number is the slot's half second, plus one so that 0 is unused.
		number int64
		least  float64
	}
	least float64
	// filled counts the slots that least comes from.
	filled int
}

func (f *floor) add(at time.Duration, v float64) {
	number := int64(at/(time.Second/2)) + 1
	slot := &f.slots[number%int64(len(f.slots))]
	if slot.number != number || v < slot.least {
		slot.number, slot.least = number, v
	}
	f.least, f.filled = v, 0
	for _, s := range f.slots {
		if s.number > max(0, number-int64(len(f.slots))) {
			f.least, f.filled = min(f.least, s.least), f.filled+1
		}
	}
}

// DelayTicks is how far behind the server the client draws.
func (c *Client) DelayTicks() float64 { return c.delayTicks(c.set) }

func (c *Client) delayTicks(s *style) float64 {
	if s.autoDelay && c.usesPings(s) {
		return math.RoundToEven(delayJitters*c.pings.jitter*c.rate) + 1
	}
	if s.autoDelay {
		return math.Round(delayJitters*c.clock.jitter*c.rate) + 1
	}
	return s.delay.inTicks(c.rate)
}

// RenderTick is the server tick that the client draws at a moment.
func (c *Client) RenderTick(at time.Duration) float64 { return c.renderTick(c.set, at) }

func (c *Client) renderTick(s *style, at time.Duration) float64 {
	if c.usesPings(s) {
		return tidy(c.serverTick(at) - c.delayTicks(s))
	}
	return tidy((at.Seconds()-c.clock.offset(s.clock))*c.rate - c.delayTicks(s))
}

// placeInBuffer is the tick that a snapshot has in a style's buffers.
func (c *Client) placeInBuffer(s *style, arrival time.Duration, stamp float64) float64 {
	if s.clock == clockArrival {
		stamp = arrival.Seconds()
	}
	return tidy(stamp * c.rate)
}

// tidy rounds a tick finely, so that a moment that falls on a sample isn't pushed off it by rounding errors.
func tidy(tick float64) float64 { return math.Round(tick*1e6) / 1e6 }

// Duration converts ticks to time.
func (c *Client) Duration(ticks float64) time.Duration {
	return time.Duration(math.Round(ticks / c.rate * float64(time.Second)))
}

func (c *Client) limits(s *style) limits {
	l := limits{s.extrapolate.inTicks(c.rate), s.snapDistance, s.needsNewer}
	if !s.snapGiven {
		l.snapDistance = math.Inf(1) // each sample says whether it is too far
	}
	return l
}

// Lateness is how many seconds after its time by the client's clock a snapshot has come.
func (c *Client) Lateness(a *Arrival) float64 {
	if c.set.clock == clockArrival {
		return 0
	}
	return a.At.Seconds() - a.Stamp - c.clock.offset(c.set.clock)
}

// LeastOffset is the least arrival minus stamp lately, in seconds. It is
// reliable if snapshots came in half of the window or more.
func (c *Client) LeastOffset() (offset float64, reliable bool) {
	f := &c.clock.floor
	return f.least, float64(f.filled) >= reliableShare*float64(len(f.slots))
}
