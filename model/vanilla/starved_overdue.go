package vanilla

import (
	"fmt"
	"math"
	"time"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/blame"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// paceSlack is the share of its duration by which any update may be late.
	paceSlack = 0.05
	// maxOverdue bounds the late updates that wait for a game time.
	maxOverdue = 50_000

	fixSlowServer = "Find what slows the server's tick: /tps, /mspt and /spark profiler show it."
)

// overdue is an update that came after the one before had been played.
type overdue struct {
	// who is a copy of what names the entity, which may be gone before the verdict.
	who     client.Name
	id      int32
	on      channel
	display bool
	// since is when the run of such updates began.
	since, at time.Duration
	packets   [3]int
	gap       float64
	cover     int
}

// checkPace looks at an update in a steady run.
func (r *starved) checkPace(w *env, p *event.Packet, e *client.Entity, on channel, last, now *pace) {
	tick, dry, gap := w.Clock.Length, now.gap-last.cover, float64(now.gap)
	switch {
	case dry > 0 && withinSlack(w, p.At-last.at, last.cover):
		return
	case dry > 0 && now.run == steadyRun:
		dry *= steadyRun
	case dry > 0:
	case dry == 0 && w.server.slow:
		// Updates that are each late by part of a tick freeze a whole one now and then.
		if now.debt = max(0, now.debt+p.At-last.at-time.Duration(last.cover)*tick); now.debt < steadyRun*tick {
			return
		}
		dry, gap = steadyRun, math.Round(10*float64(last.cover)*w.Clock.Rate/w.server.tps().Value)/10
		now.verdict, now.debt = blame.Server, now.debt-steadyRun*tick
	default:
		return
	}
	w.ledger.Counters.Starved += dry
	w.ledger.Counters.StarvedMoving += dry
	o := overdue{
		who: e.Name(), id: e.ID, on: on, display: e.Class == client.Display, gap: gap, cover: last.cover,
		since: p.At - time.Duration(now.run*now.gap)*tick, at: p.At, packets: [3]int{last.packet, p.Number},
	}
	switch {
	case now.verdict != blame.None:
		stopAndGo(w, &o, now.verdict)
	case w.server.count > 0 && len(r.overdue) < maxOverdue:
		r.overdue = append(r.overdue, o) // only the next game time can show that the server has just slowed down
	default:
		stopAndGo(w, &o, blameFor(w, &o))
	}
}

// withinSlack reports whether an update is no later than a healthy server's unsteady rate makes a long one.
func withinSlack(w *env, took time.Duration, cover int) bool {
	ticks := float64(took) / float64(w.Clock.Length)
	if tps := w.server.tps(); tps.Known && !w.server.slow {
		ticks *= min(1, tps.Value/w.Clock.Rate)
	}
	return ticks < float64(cover)+max(0.5, paceSlack*float64(cover))
}

func (r *starved) judgeOverdue(w *env) {
	for i := range r.overdue {
		o := &r.overdue[i]
		verdict := blameFor(w, o)
		if e := w.ByID(o.id); e != nil && r.paces.Of(e.Slot)[o.on].packet == o.packets[1] {
			r.paces.Of(e.Slot)[o.on].verdict = verdict
		}
		stopAndGo(w, o, verdict)
	}
	r.overdue = r.overdue[:0]
}

// blameFor asks whether the server has lost as much time as the run has stood still.
func blameFor(w *env, o *overdue) blame.Verdict {
	lost, over := w.server.lostSince(o.since)
	still := (1 - float64(o.cover)/o.gap) * float64(min(over, o.at-o.since))
	return blame.Decide(blame.Steady | blame.ServerBehind.If(blame.LostInRun(lost, time.Duration(still), w.Clock.Length)))
}

// stopAndGo reports updates that are steadily further apart than they last.
func stopAndGo(w *env, o *overdue, verdict blame.Verdict) {
	s := model.Sighting{Rule: rule.Starved, Group: "pace setting", Entity: o.who.Key, At: o.since, Size: o.gap - float64(o.cover), Packets: o.packets}
	if verdict == blame.Server {
		s.Group = "pace server"
	}
	f := w.raiseUntil(s, o.at)
	if f == nil {
		return
	}
	f.Blame = "setting"
	f.Numbers = []model.Figure{{Name: "gap_ticks", Value: o.gap}, {Name: "duration_ticks", Value: float64(o.cover)}}
	f.Message = fmt.Sprintf("%s gets an update %s but plays each in %d, so it stands still for %.3g in between", o.who, prose.Every(o.gap, "tick"), o.cover, s.Size)
	switch {
	case verdict == blame.Server:
		tps := w.server.slowest(w.Clock.Rate)
		f.Message += fmt.Sprintf(": the server runs at %.1f TPS", tps)
		f.Numbers = append(f.Numbers, model.Figure{Name: "tps", Value: tps})
		f.Blame, f.Fix = "server", fixSlowServer
	case o.on == transforms:
		f.Message += ": the duration setting is too short"
		f.Fix = fmt.Sprintf("Set interpolation_duration to %g (Display#setInterpolationDuration), or send a frame %s.", o.gap, prose.Every(o.cover, "tick"))
	case o.gap > event.MaxGlide:
		f.Message += ": the update interval setting is too long"
		f.Fix = fmt.Sprintf("Move it at least %s: no glide lasts over %d.", prose.Every(o.cover, "tick"), event.MaxGlide)
	case o.display:
		f.Message += ": the duration setting is too short"
		f.Fix = fmt.Sprintf("Set teleport_duration to %g (Display#setTeleportDuration), or move it %s.", o.gap, prose.Every(o.cover, "tick"))
	default:
		f.Message += ": the update interval setting is too long"
		f.Fix = fmt.Sprintf("Move it at least %s, or seat it on a display with teleport_duration %g.", prose.Every(o.cover, "tick"), o.gap)
	}
}
