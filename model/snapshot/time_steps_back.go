package snapshot

import (
	"fmt"

	"ticktap/model"
	"ticktap/model/internal/blame"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

// backStep is how many ticks the render time must lose at once. The engine's steps are whole ticks, which ticktap
// knows to within one. A loss of one only repeats a tick, and rounding does that on any link.
const backStep = 1.5

// timeStepsBack finds a client whose answer to a ping makes it draw an earlier moment than it has drawn already.
type timeStepsBack struct {
	// render and delay are those of the last tick, if drew.
	render, delay float64
	drew          bool
	// need is the delay, in ticks, with which all snapshots so far would have come in time.
	need float64
	// worst is the longest step of the present finding, in ticks, and byDelay the part of it by which the delay grew.
	worst, byDelay float64
	// owed is the ticks that were lost and not yet made up.
	owed float64
	// clockStepped is true if a step would have been there with a fixed delay too.
	clockStepped bool
}

var _ interface {
	arrivingHook
	tickHook
	restartingHook
} = (*timeStepsBack)(nil)

func (r *timeStepsBack) clone() detector { return new(*r) }

func (r *timeStepsBack) restarting(*env) { *r = timeStepsBack{} }

func (r *timeStepsBack) arriving(in *env, a *client.Arrival) {
	c := in.client
	if !c.UsesPings() || !isNext(c, a) || followsRest(c, a) {
		return
	}
	// The advice must hold for this clock, and for one that doesn't step.
	if need := max(a.Dry+c.DelayTicks(), (c.Lateness(a)+a.StampGap)*c.Rate()); need > r.need {
		r.need = need
		r.describe(in)
	}
}

func (r *timeStepsBack) tick(in *env, t *client.Tick) (waiting bool) {
	c := in.client
	if !c.UsesPings() {
		return false
	}
	lost, grown := r.render+float64(t.Times)-t.Render, c.DelayTicks()-r.delay
	if r.drew && lost > backStep && len(t.Moving) > 0 {
		_, pong := c.Pings()
		seen := model.Sighting{Rule: rule.TimeStepsBack, Entity: c.BySlot(t.Moving[0].Key).ID(), Others: movingIDs(c), At: c.Now(), Size: lost, Packets: [3]int{pong}}
		if in.ledger.Raise(seen) != nil {
			r.worst, r.byDelay = lost, min(max(grown, 0), lost)
		}
		r.owed = max(r.owed, 0) + lost
		r.clockStepped = r.clockStepped || lost-grown > backStep
		r.describe(in)
	}
	// The next timely answer takes the step back again.
	if -lost > backStep && r.owed > 0 {
		r.owed += lost
		prolong(in, rule.TimeStepsBack, c.Now())
	}
	r.render, r.delay, r.drew = t.Render, c.DelayTicks(), true
	return false
}

// describe brings the latest finding up to date.
func (r *timeStepsBack) describe(in *env) {
	f, c := in.ledger.Amend(rule.TimeStepsBack, ""), in.client
	if f == nil || r.worst == 0 {
		return
	}
	step, enough := c.Duration(r.worst).Milliseconds(), delayMillis(c, r.need)
	f.Blame, f.Fix = blame.Setting.Blame(), "Give the client a fixed delay."+tryIt+delayFlags(c, enough)+"."
	if r.clockStepped {
		f.Fix = "Give the client a fixed delay, and a clock that a late answer doesn't set back: no delay does that alone." +
			tryIt + delayFlags(c, enough) + " --set clock=min."
	}
	f.Message = fmt.Sprintf("the render time stepped back by %d ms at the answer to a ping: %d ms as the clock was set, and %d ms as the delay grew. A fixed delay of %.0f ms would have sufficed",
		step, step-c.Duration(r.byDelay).Milliseconds(), c.Duration(r.byDelay).Milliseconds(), enough)
	f.Numbers = []model.Figure{{Name: "step_ms", Value: float64(step)}, {Name: "sufficient_delay_ms", Value: enough}}
}
