package vanilla

import (
	"cmp"
	"fmt"
	"math"

	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// visibleLag is the least lag, in ticks, that is reported. A plain follower on loopback has 1.
	visibleLag = 0.75
	// phaseSlack is the error, in ticks, that no lead removes: the server can't
	// know where its tick falls in the client's.
	phaseSlack = 1.25
	// visibleHeadStart is how many ticks ahead of another player a follower must be to be reported.
	visibleHeadStart = 1.5
	// jumpShadow is the ticks for which a jump stays in the stretch of walk that is fitted.
	jumpShadow = 100
)

// followerLag finds a follower that trails its player, runs ahead, or swims when the view turns.
type followerLag struct{}

func (r *followerLag) clone() detector { return r }

// leadMatches reports whether the server predicts as well as it can.
func leadMatches(w *env, v *model.Follower) bool {
	ping := pingTicks(w)
	if !ping.Known || !v.Local {
		ping.Value = v.PingTicks
	}
	return v.Predicts && math.Abs(v.Lead-ping.Value-v.GlideTicks) < visibleLag && math.Abs(v.LagTicks) <= phaseSlack
}

func leaderTitle(v *model.Follower) string {
	return fmt.Sprintf("%.40s", cmp.Or(v.LeaderName, "player "+v.Leader))
}

func (*followerLag) onFollower(w *env, e *client.Entity, r *followerReading) {
	v := &r.Follower
	// Prediction can't cure a turn: the client turns its camera at once.
	swims := v.Turns && v.Local
	trails := v.LagTicks >= visibleLag && !leadMatches(w, v)
	ahead := !v.Local && v.LagTicks <= -visibleHeadStart
	if !trails && !ahead && !swims {
		return
	}
	group, severity := "trails", rule.Warning
	switch {
	case swims && trails:
		group = "swims"
	case !trails && swims:
		group, severity = "swims, predicted", rule.Info
	case !trails:
		group, severity = "ahead", rule.Info
	case !v.Local:
		group = "trails another"
	}
	// Readings that differ only by noise leave the text alone.
	size := math.Round(math.Abs(v.LagBlocks) * 100)
	// So do those from a walk with a jump in it, in which a lead can seem to be what is only the jump.
	if v.Local && jumpedLately(w) {
		size = 0
	}
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.FollowerLag, Group: group, Entity: e.Key, At: w.Clock.Last,
		Size: size, Packets: r.packets,
	})
	if f == nil {
		return
	}
	f.Severity, f.Fix = severity, lagFix(w, e, v)
	f.Numbers = []model.Figure{
		{Name: "lag_ticks", Value: v.LagTicks}, {Name: "lag_blocks", Value: v.LagBlocks},
		{Name: "ping_ticks", Value: v.PingTicks}, {Name: "glide_ticks", Value: v.GlideTicks}, {Name: "lead_ticks", Value: v.Lead},
	}
	switch {
	case trails:
		f.Message = fmt.Sprintf("%s trails %s by %.2f blocks (%.1f ticks: %.1f of ping, %.1f of glide", e.Title(), leaderTitle(v), v.LagBlocks, v.LagTicks, v.PingTicks, max(0, v.GlideTicks))
		if v.Predicts {
			f.Message += fmt.Sprintf(", less a lead of %.1f", v.Lead)
		}
		if f.Message += ")"; swims {
			f.Message += ", and swims when the view turns"
		}
	case swims:
		f.Message = fmt.Sprintf("%s is placed from the view of %s, so it swims when the view turns", e.Title(), leaderTitle(v))
	default:
		f.Message = fmt.Sprintf("%s runs %.2f blocks (%.1f ticks) ahead of %s, whom the client draws late", e.Title(), -v.LagBlocks, -v.LagTicks, leaderTitle(v))
	}
}

func jumpedLately(w *env) bool {
	return w.Self != nil && w.Self.SnappedAt > 0 && w.Clock.Count-w.Self.SnappedAt < jumpShadow
}

const fixRide = "let it ride the player (Entity#addPassenger, /ride)"

func lagFix(w *env, e *client.Entity, v *model.Follower) string {
	glides := w.Is.Displays != client.DisplaySet
	switch {
	case v.Turns && v.Local:
		// A centre billboard's x points to the viewer's right and its z at the viewer.
		fix := fmt.Sprintf(`Keep it at the eyes, %.2f above the feet, set billboard to "center" (Display#setBillboard) and put the offset in `+
			"transformation.translation (Display#setTransformation): [%.2ff, %.2ff, %.2ff]. The client then turns it with no delay.",
			standingEyes, 0-v.Offset[0], v.Offset[1]+v.Pivot-standingEyes, 0-v.Offset[2])
		if e.Class != client.Display {
			return "Use an item_display. " + fix
		}
		return fix
	case !glides || e.Class != client.Display && !v.Local:
		return "To keep it in place, " + fixRide + "."
	case !v.Local:
		return fmt.Sprintf("For viewers other than its player, set teleport_duration to %d (Display#setTeleportDuration) and send it to the player's own position, or %s.", w.PlayerGlide(), fixRide)
	}
	target := "2B − A"
	if math.Round(v.PingTicks) >= 1 {
		target = fmt.Sprintf("B + %.0f × (B − A), a lead of 1 + Player#getPing / 50", 1+v.PingTicks)
	}
	start := "Set"
	if e.Class != client.Display {
		start = "Use a display, as an armour stand glides for 3 ticks or more. Set"
	}
	return fmt.Sprintf("%s teleport_duration to 1 (Display#setTeleportDuration) and teleport it every tick to %s, where A and B are the player's last two positions. "+
		"It will overshoot at stops. For neither fault, %s with the offset in transformation.translation.", start, target, fixRide)
}
