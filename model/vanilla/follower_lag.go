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
	// leastStale is the age of a position, in ticks beyond the ping, that the phases of the ticks don't explain.
	leastStale = 1.5
	// splitNoise is the change in ping or lead, in ticks, that is worth a new message.
	splitNoise = 0.25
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

// staleTicks returns how much older the position that the server worked from is than the link explains, or 0.
func staleTicks(w *env, v *model.Follower) float64 {
	age := v.PingTicks
	if v.Local {
		ping := pingTicks(w)
		if !ping.Known {
			return 0
		}
		age -= max(0, ping.Value)
	}
	if age < leastStale {
		return 0
	}
	return age
}

func (*followerLag) onFollower(w *env, e *client.Entity, r *followerReading) {
	v := &r.Follower
	// Prediction can't cure a turn: the client turns its camera at once.
	swims := v.Turns && v.Local
	trails := v.LagTicks >= visibleLag
	curable := trails && !leadMatches(w, v)
	ahead := !v.Local && v.LagTicks <= -visibleHeadStart
	group, severity := "trails", rule.Warning
	switch {
	case curable && swims:
		group = "swims"
	case curable && !v.Local:
		group = "trails another"
	case curable:
	case swims:
		group, severity = "swims, predicted", rule.Info
	case trails:
		group, severity = "trails, predicted", rule.Info
	case ahead:
		group, severity = "ahead", rule.Info
	default:
		return
	}
	// Readings that differ only by noise leave the text alone.
	size := math.Round(math.Abs(v.LagBlocks) * 100)
	// So do those from a walk with a jump in it, in which a lead can seem to be what is only the jump.
	blurred := v.Local && jumpedLately(w)
	if blurred {
		size = 0
	}
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.FollowerLag, Group: group, Entity: e.Key, At: w.Clock.Last,
		Size: size, Packets: r.packets,
	})
	if f == nil {
		if f = w.ledger.Amend(rule.FollowerLag, group); blurred || !refines(v, f) {
			return
		}
	}
	f.Entity, f.Severity, f.Fix = e.Key, severity, lagFix(w, e, v)
	if !curable && trails && !swims {
		f.Fix = "No lead removes the rest, because the server can't know when the client ticks. For no lag, " + fixRide + "."
	}
	f.Numbers = lagFigures(v)
	switch {
	case trails:
		f.Message = fmt.Sprintf("%s trails %s by %.2f blocks (%.1f ticks: %s)", e.Title(), leaderTitle(v), v.LagBlocks, v.LagTicks, lagCauses(w, v))
		if swims {
			f.Message += ", and swims when the view turns"
		}
	case swims:
		f.Message = fmt.Sprintf("%s is placed from the view of %s, so it swims when the view turns", e.Title(), leaderTitle(v))
	default:
		f.Message = fmt.Sprintf("%s runs %.2f blocks (%.1f ticks) ahead of %s, whom the client draws late", e.Title(), -v.LagBlocks, -v.LagTicks, leaderTitle(v))
	}
}

func lagFigures(v *model.Follower) []model.Figure {
	return []model.Figure{
		{Name: "lag_ticks", Value: v.LagTicks}, {Name: "lag_blocks", Value: v.LagBlocks},
		{Name: "ping_ticks", Value: v.PingTicks}, {Name: "glide_ticks", Value: v.GlideTicks}, {Name: "lead_ticks", Value: v.Lead},
	}
}

// refines reports whether v splits the lag that f describes otherwise. A later reading has seen more starts and stops.
func refines(v *model.Follower, f *model.Finding) bool {
	if f == nil || f.Entity != v.Entity {
		return false
	}
	lag, ping, lead := f.Numbers[0].Value, f.Numbers[2].Value, f.Numbers[4].Value
	return math.Abs(v.LagTicks-lag) < visibleLag && max(math.Abs(v.PingTicks-ping), math.Abs(v.Lead-lead)) >= splitNoise
}

func lagCauses(w *env, v *model.Follower) string {
	stale := staleTicks(w, v)
	causes := fmt.Sprintf("%.1f of ping, ", v.PingTicks-stale)
	if !v.Local {
		causes, stale = "", v.PingTicks // both come down one link
	}
	if stale > 0 {
		causes += fmt.Sprintf("%.1f from an old position, ", stale)
	}
	causes += fmt.Sprintf("%.1f of glide", max(0, v.GlideTicks))
	if v.Predicts {
		causes += fmt.Sprintf(", less a lead of %.1f", v.Lead)
	}
	return causes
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
			client.StandingEyes, 0-v.Offset[0], v.Offset[1]+v.Pivot-client.StandingEyes, 0-v.Offset[2])
		if e.Class != client.Display {
			return "Use an item_display. " + fix
		}
		return fix
	case !glides || e.Class != client.Display && !v.Local:
		return "To keep it in place, " + fixRide + "."
	case staleTicks(w, v) > 0:
		return fmt.Sprintf("The position that it is sent to is %.0f ticks old. Read Player#getLocation in the tick of the teleport, or %s.", staleTicks(w, v), fixRide)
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
