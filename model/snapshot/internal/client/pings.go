package client

import (
	"math"
	"time"

	"ticktap/model/event"
)

const (
	// nextTick is how long after an answer the client draws the tick that it was set to. That depends on
	// the phase of its own ticks, which isn't on the wire. The real client's mean is a third of a tick.
	nextTick = 1.0 / 3
	// handling is the seconds that the client's own loop adds to a round trip. The real client's adds 1 to 3 ms.
	handling = 0.002
	// longestRoundTrip, in seconds, keeps a nonsensical one from overflowing.
	longestRoundTrip = 3600
)

// pings is the Vixen engine's clock. Each answer sets it, and between two it counts ticks.
type pings struct {
	// rtt and jitter are the RFC 6298 average and deviation of the round trips, in seconds.
	rtt, jitter float64
	// tick is the estimate of the server's tick that was made at a moment, from a packet.
	tick   float64
	at     time.Duration
	packet int
	heard  bool
}

// RoundTrip takes the answer to the client's join or ping.
func (c *Client) RoundTrip(p *event.Packet, r *event.RoundTrip) {
	g, sample := &c.pings, min(r.Millis/1000+handling, longestRoundTrip)
	if g.heard {
		g.jitter += (math.Abs(g.rtt-sample) - g.jitter) * jitterWeight
		g.rtt += (sample - g.rtt) * meanWeight
	} else {
		c.wakeAll() // its clock is judged by all that is in motion
		g.heard, g.rtt, g.jitter = true, sample, sample/2
	}
	g.tick, g.at, g.packet = r.Tick+math.RoundToEven(g.rtt/2*c.rate), p.At, p.Number
	c.frame++
}

// UsesPings reports whether round trips set the clock. Until there is one, snapshots do.
func (c *Client) UsesPings() bool { return c.usesPings(c.set) }

func (c *Client) usesPings(s *style) bool {
	return s.clock == clockPing && c.pings.heard && c.stream.unit == event.Ticks
}

// Pings returns the client's smoothed round trip in seconds, and the packet that last changed it.
func (c *Client) Pings() (rtt float64, packet int) { return c.pings.rtt, c.pings.packet }

// serverTick is where the client believes the server to be at a moment. No snapshot from there can have arrived yet.
func (c *Client) serverTick(at time.Duration) float64 {
	return c.pings.tick - c.stream.origin - nextTick + (at-c.pings.at).Seconds()*c.rate
}

// GuessesSpring reports whether a body's snap distance is only assumed, where all else is the Vixen engine's own.
func (c *Client) GuessesSpring() bool { return c.set.engine && !c.set.bodySnapGiven }

// KnowsRest reports whether a silence is drawn as a rest. The Vixen engine extrapolates into it, as into any other.
func (c *Client) KnowsRest() bool { return c.habits.Quiet && !c.set.engine }
