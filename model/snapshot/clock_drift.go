package snapshot

import (
	"fmt"
	"math"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

// autoDriftLimit stands in for a delay that adapts, and can be as short as one tick.
const autoDriftLimit = 100 * time.Millisecond

// clockDrift compares the least arrival minus stamp with where it settled at first.
type clockDrift struct {
	began time.Duration
	// start is the first such offset, and reported the one last reported.
	start, reported float64
	// last is the offset at the last snapshot, which came at lastAt.
	last   float64
	lastAt time.Duration
}

var _ interface {
	clockedHook
	restartingHook
} = (*clockDrift)(nil)

func (r *clockDrift) clone() detector { return new(*r) }

func (r *clockDrift) restarting(*env) { *r = clockDrift{} }

func (r *clockDrift) clocked(in *env, a *client.Arrival) {
	c := in.client
	if c.Habits().Guessed && c.StampUnit() == event.Ticks {
		return // the tick rate is the guess's own, so any drift may be its error
	}
	if a.First {
		r.began = a.At
	}
	offset, reliable := c.LeastOffset()
	// What a change of the simulated link does to the offset is no drift.
	if link := &in.ledger.Link; link.ChangedAt > 0 && r.lastAt <= link.SettledAt+client.FloorWindow {
		r.start, r.reported = r.start+offset-r.last, r.reported+offset-r.last
	}
	r.last, r.lastAt = offset, a.At
	// The least offset needs its whole window before it means anything.
	if a.At-r.began < client.FloorWindow {
		r.start, r.reported = offset, offset
		return
	}
	limit := driftLimit(c)
	if !reliable || math.Abs(offset-r.reported) <= limit.Seconds() {
		return
	}
	r.reported = offset
	if slowSpell(in) != nil {
		return // that rule names the cause
	}
	moved, over := (offset-r.start)*1000, (a.At - r.began).Seconds()
	f := in.ledger.Raise(model.Sighting{Rule: rule.ClockDrift, At: a.At, Size: math.Abs(moved), Packets: [3]int{a.Number}})
	if f == nil {
		return
	}
	way := "later"
	if moved < 0 {
		way = "earlier"
	}
	f.Message = fmt.Sprintf("after %.0f s, snapshots arrive %.0f ms %s against their stamps than at first, which is more than the %d ms allowed",
		over, math.Abs(moved), way, limit.Milliseconds())
	f.Numbers = []model.Figure{{Name: "drift_ms", Value: moved}, {Name: "over_s", Value: over}}
}

// driftLimit is the drift that uses up the client's delay.
func driftLimit(c *client.Client) time.Duration {
	delay := c.Duration(c.DelayTicks())
	if fixed := c.HasBuffers() && !c.AutoDelay(); fixed && delay != 0 {
		return delay
	}
	return max(delay, autoDriftLimit)
}
