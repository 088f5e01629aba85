package vanilla

import (
	"fmt"
	"math"

	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// fairOvershoot is the price of 2B − A in ticks of travel, with room for rounding.
const fairOvershoot = 1.05

// followerOvershoot finds a follower that runs past its player at a stop.
type followerOvershoot struct{}

func (r *followerOvershoot) clone() detector { return r }

func (*followerOvershoot) onFollower(w *env, e *client.Entity, r *followerReading) {
	v, stop := &r.Follower, r.stop
	if stop.Overshoot < visibleStep {
		return
	}
	ticks := stop.Overshoot / stop.Speed
	needed := max(0, v.PingTicks+v.GlideTicks)
	// An uneven tick may double one step, which is no fault of the lead.
	fair := ticks <= fairOvershoot || v.Lead <= max(fairOvershoot, needed+0.25) || leadMatches(w, v)
	severity := rule.Warning
	if fair {
		severity = rule.Info
	}
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.FollowerOvershoot, Group: severity.String(), Entity: e.Key, At: w.Clock.Last,
		Size: stop.Overshoot, Packets: r.packets,
	})
	if f == nil {
		return
	}
	f.Entity, f.Severity = e.Key, severity
	f.Numbers = []model.Figure{
		{Name: "overshoot_blocks", Value: stop.Overshoot}, {Name: "overshoot_ticks", Value: math.Round(ticks*100) / 100},
		{Name: "lead_ticks", Value: v.Lead}, {Name: "needed_lead_ticks", Value: needed},
	}
	f.Message = fmt.Sprintf("%s runs %.2f blocks (%.1f ticks of travel) past %s at a stop", e.Title(), stop.Overshoot, ticks, leaderTitle(v))
	if fair {
		f.Message += ": the price of prediction"
		f.Fix = "No change is needed. For no overshoot and no lag, " + fixRide + " with the offset in transformation.translation."
		return
	}
	f.Message += fmt.Sprintf(": the server leads by %.1f ticks where %.1f would do", v.Lead, needed)
	f.Fix = fmt.Sprintf("Lower the lead k in B + k × (B − A) to %.1f: for a player's own follower, teleport_duration + Player#getPing / 50. Or %s.", needed, fixRide)
}
