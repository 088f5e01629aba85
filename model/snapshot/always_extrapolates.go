package snapshot

import (
	"fmt"
	"math"
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/internal/blame"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

const (
	// judgedSnapshots is how many make one verdict: 2 s at Vixen's usual rate, which is two of its pings.
	judgedSnapshots = 60
	// alwaysShare of the motion must be extrapolated. The client's own phase is unknown, so less can't be told from half.
	alwaysShare = 0.9
	// coveredShare of the snapshots come in time under the delay that is advised. The rest are stalls, which are starved.
	coveredShare = 0.9
	// phaseMargin, in ticks, covers the unknown phase, and the rounding by which each ping can move the clock.
	phaseMargin = 1.5
)

// alwaysExtrapolates finds a client whose clock comes from pings, and whose delay doesn't cover the way from the server.
type alwaysExtrapolates struct {
	// needs are the delays, in ticks, with which each snapshot of motion would have come in time.
	needs [judgedSnapshots]float64
	count int
	// drawn is the ticks of motion between those snapshots, and ahead the part that was past the newest sample.
	drawn, ahead float64
	since        time.Duration
	// need and pending are those of the present snapshot. It counts once it has moved something.
	need, gap, dry float64
	pending        bool
	// found is the last verdict.
	found bool
}

var _ interface {
	arrivingHook
	movedHook
	restartingHook
} = (*alwaysExtrapolates)(nil)

func (r *alwaysExtrapolates) clone() detector { return new(*r) }

func (r *alwaysExtrapolates) restarting(*env) { *r = alwaysExtrapolates{} }

func (r *alwaysExtrapolates) arriving(in *env, a *client.Arrival) {
	c := in.client
	if r.pending = c.UsesPings() && isNext(c, a) && !followsRest(c, a); r.pending {
		r.need, r.gap, r.dry = a.Dry+c.DelayTicks(), a.ArrivalGap*c.Rate(), a.Dry
	}
}

// followsRest reports whether the server had nothing to send before a snapshot.
func followsRest(c *client.Client, a *client.Arrival) bool { return a.StampGap > longGap*c.UsualGap() }

func (r *alwaysExtrapolates) moved(in *env, a *client.Arrival, m *client.Move) {
	if !r.pending || m.Change == 0 || !in.client.UsesBuffer(m.Entity) {
		return
	}
	if r.pending = false; r.count == 0 {
		r.since = a.At
	}
	r.needs[r.count], r.drawn, r.ahead = r.need, r.drawn+r.gap, r.ahead+min(max(r.dry, 0), r.gap)
	// Until the next verdict, the last one explains what the player sees.
	if r.found && r.dry > 0 {
		prolong(in, rule.AlwaysExtrapolates, a.At)
	}
	if r.count++; r.count < judgedSnapshots {
		return
	}
	slices.Sort(r.needs[:])
	// One long stall makes up most of the time too, but the snapshots after it are not ahead.
	usuallyAhead := r.needs[judgedSnapshots/4] > in.client.DelayTicks()
	found := usuallyAhead && r.ahead > alwaysShare*r.drawn && slowSpell(in) == nil
	if found {
		r.report(in, a, m.Entity)
	}
	*r = alwaysExtrapolates{found: found}
}

func (r *alwaysExtrapolates) report(in *env, a *client.Arrival, e *client.Entity) {
	c := in.client
	rtt, pong := c.Pings()
	need := r.needs[int(coveredShare*judgedSnapshots)-1]
	f := in.ledger.Raise(model.Sighting{Rule: rule.AlwaysExtrapolates, Entity: e.ID(), Others: movingIDs(c), At: r.since, Size: need, Packets: [3]int{pong, a.Number}})
	if f != nil {
		enough, share := delayMillis(c, need), math.Floor(100*r.ahead/r.drawn)
		f.Blame = blame.Setting.Blame()
		f.Message = fmt.Sprintf("%.0f%% of the motion was extrapolated: snapshots take about %.0f ms to arrive, and the client draws only %d ms behind the server%s%.0f ms would have sufficed",
			share, rtt/2*1000, c.Duration(c.DelayTicks()).Milliseconds(), aDelayOf, enough)
		f.Fix = rule.AlwaysExtrapolates.Fix + tryIt + delayFlags(c, enough) + "."
		f.Numbers = []model.Figure{{Name: "extrapolated_percent", Value: share}, {Name: "one_way_ms", Value: rtt / 2 * 1000}, {Name: "sufficient_delay_ms", Value: enough}}
	}
	prolong(in, rule.AlwaysExtrapolates, a.At)
}

// movingIDs lists all that a wrong render time shows in.
func movingIDs(c *client.Client) (ids []string) {
	for e := range c.All() {
		if c.UsesBuffer(e) && e.Speed() > 0 {
			ids = append(ids, e.ID())
		}
	}
	return ids
}

// prolong makes the latest finding of a rule last until a moment.
func prolong(in *env, r *rule.Rule, until time.Duration) {
	if f := in.ledger.Amend(r, ""); f != nil {
		f.Until = until
	}
}

// delayMillis is the delay to advise for a need in ticks. The engine counts it in whole ones.
func delayMillis(c *client.Client, need float64) float64 {
	return math.Ceil(math.Ceil(need+phaseMargin) * 1000 / c.Rate())
}

func delayFlags(c *client.Client, millis float64) string {
	flags := fmt.Sprintf("--set delay=%.0fms", millis)
	if samples := capacityFor(c, millis/1000, max(client.ClumpGap, c.UsualGap())); samples > 0 {
		flags += fmt.Sprintf(" --set capacity=%d", samples)
	}
	return flags
}
