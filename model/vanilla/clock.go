package vanilla

import (
	"time"

	"ticktap/model/event"
)

const (
	normalRate = 20
	normalTick = time.Second / normalRate
	// catchUp is the most ticks that a client runs in one frame. After that
	// long without a tick-end packet, its clock is taken to run free.
	catchUp = 10
	// frameSlack is how late a tick can be because it waits for a frame.
	frameSlack = 17 * time.Millisecond
	// quietLimit ends ticking after so long without a packet: a live server
	// sends one every 15 s, and a hole in a file mustn't cost time.
	quietLimit = 5 * time.Minute
)

// beat is what set the time of a tick.
type beat uint8

const (
	// freeBeat is a tick that is assumed, one length after the last.
	freeBeat beat = iota
	// moveBeat is a move packet, which the client sends during a tick.
	moveBeat
	// endBeat is a tick-end packet.
	endBeat
)

// clock is the client's tick, whose phase is independent of the server's.
type clock struct {
	count int64
	// last is the time of the last tick, and by what it was set.
	last   time.Duration
	by     beat
	length time.Duration
	rate   float64
	// A frozen world still runs the given number of ticks.
	frozen bool
	steps  int
}

// deadline is when the next tick is assumed to have happened, failing a sign from the client.
func (c *clock) deadline() time.Duration {
	switch c.by {
	case moveBeat:
		return c.last + c.length + frameSlack
	case endBeat:
		return c.last + catchUp*c.length
	}
	return c.last + c.length
}

func (c *clock) setRate(r *event.TickRate) {
	c.frozen = r.Frozen
	if r.Rate >= 1 {
		c.rate = r.Rate
		c.length = max(normalTick, time.Duration(float64(time.Second)/r.Rate))
	}
}

// partial is the share of the present tick that has gone by.
func (c *clock) partial(now time.Duration) float64 {
	return min(1, float64(now-c.last)/float64(c.length))
}

// Advance implements [model.World]. A tick at exactly now is left for later,
// because the client takes the packets of a moment before it ticks.
func (w *World) Advance(now time.Duration) {
	w.now = max(w.now, now)
	c := &w.clock
	for c.deadline() < now {
		if c.by == freeBeat && c.last-w.lastPacket > quietLimit {
			n := (now - c.last - 1) / c.length
			c.count, c.last, c.steps = c.count+int64(n), c.last+n*c.length, max(0, c.steps-int(n))
			return
		}
		if c.by == endBeat {
			w.tick(c.deadline(), freeBeat)
		} else {
			w.tick(c.last+c.length, freeBeat)
		}
	}
}

// moveBeat notes a move packet from a client that sends no tick-ends.
func (w *World) moveBeat(at time.Duration) {
	if c := &w.clock; c.by == freeBeat && at-c.last < c.length/2 {
		c.last, c.by = at, moveBeat // the tick just assumed was this one
		return
	}
	w.tick(at, moveBeat)
}
