package vanilla

import (
	"fmt"
	"math"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

const (
	// serverShare is how much of a standstill the server's lost time must explain for it to be to blame.
	serverShare = 0.6
	// paceSlack is the share of its duration by which any update may be late.
	paceSlack = 0.05
	// maxOverdue bounds the late updates that wait for a game time.
	maxOverdue = 50_000

	fixSlowServer = "Find what slows the server's tick: /tps, /mspt and /spark profiler show it."
)

// culprit is who makes updates come further apart than they last.
type culprit uint8

const (
	nobodyYet culprit = iota
	theSetting
	theServer
)

// overdue is an update that came after the one before had been played.
type overdue struct {
	// who is a copy of what names the entity, which may be gone before the verdict.
	who     name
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
func (w *World) checkPace(p *event.Packet, e *entity, on channel, last, now *pace) {
	tick, dry, gap := w.clock.length, now.gap-last.cover, float64(now.gap)
	switch {
	case dry > 0 && w.withinSlack(p.At-last.at, last.cover):
		return
	case dry > 0 && now.run == steadyRun:
		dry *= steadyRun
	case dry > 0:
	case dry == 0 && w.server.slow:
		// Updates that are each late by part of a tick freeze a whole one now and then.
		if now.debt = max(0, now.debt+p.At-last.at-time.Duration(last.cover)*tick); now.debt < steadyRun*tick {
			return
		}
		dry, gap = steadyRun, math.Round(10*float64(last.cover)*w.clock.rate/w.server.tps().Value)/10
		now.blame, now.debt = theServer, now.debt-steadyRun*tick
	default:
		return
	}
	w.ledger.Counters.Starved += dry
	o := overdue{
		who: e.naming(), id: e.id, on: on, display: e.class == display, gap: gap, cover: last.cover,
		since: p.At - time.Duration(now.run*now.gap)*tick, at: p.At, packets: [3]int{last.packet, p.Number},
	}
	switch {
	case now.blame != nobodyYet:
		w.stopAndGo(&o, now.blame)
	case w.server.count > 0 && len(w.overdue) < maxOverdue:
		w.overdue = append(w.overdue, o) // only the next game time can show that the server has just slowed down
	default:
		w.stopAndGo(&o, w.blameFor(&o))
	}
}

// withinSlack reports whether an update is no later than a healthy server's unsteady rate makes a long one.
func (w *World) withinSlack(took time.Duration, cover int) bool {
	ticks := float64(took) / float64(w.clock.length)
	if tps := w.server.tps(); tps.Known && !w.server.slow {
		ticks *= min(1, tps.Value/w.clock.rate)
	}
	return ticks < float64(cover)+max(0.5, paceSlack*float64(cover))
}

func (w *World) tickOverdue() {
	if len(w.overdue) > 0 && w.clock.last-w.overdue[0].at > tpsWindow {
		w.judgeOverdue()
	}
}

func (w *World) judgeOverdue() {
	for i := range w.overdue {
		o := &w.overdue[i]
		blame := w.blameFor(o)
		if e := w.byID[o.id]; e != nil && e.paces[o.on].packet == o.packets[1] {
			e.paces[o.on].blame = blame
		}
		w.stopAndGo(o, blame)
	}
	w.overdue = w.overdue[:0]
}

// blameFor asks whether the server has lost as much time as the run has stood still.
func (w *World) blameFor(o *overdue) culprit {
	lost, over := w.server.lostSince(o.since)
	still := (1 - float64(o.cover)/o.gap) * float64(min(over, o.at-o.since))
	if lost >= 2*w.clock.length && float64(lost) >= serverShare*still {
		return theServer
	}
	return theSetting
}

// stopAndGo reports updates that are steadily further apart than they last.
func (w *World) stopAndGo(o *overdue, blame culprit) {
	s := model.Sighting{Rule: rule.Starved, Group: "pace setting", Entity: o.who.key, At: o.at, Size: o.gap - float64(o.cover), Packets: o.packets}
	if blame == theServer {
		s.Group = "pace server"
	}
	f := w.ledger.Raise(s)
	if f == nil {
		return
	}
	f.Blame = "setting"
	f.Numbers = []model.Figure{{Name: "gap_ticks", Value: o.gap}, {Name: "duration_ticks", Value: float64(o.cover)}}
	f.Message = fmt.Sprintf("%s gets an update every %g ticks but plays each in %d, so it stands still for %.3g in between", o.who, o.gap, o.cover, s.Size)
	switch {
	case blame == theServer:
		tps := w.server.slowest(w.clock.rate)
		f.Message += fmt.Sprintf(": the server runs at %.1f TPS", tps)
		f.Numbers = append(f.Numbers, model.Figure{Name: "tps", Value: tps})
		f.Blame, f.Fix = "server", fixSlowServer
	case o.on == transforms:
		f.Message += ": the duration setting is too short"
		f.Fix = fmt.Sprintf("Set interpolation_duration to %g (Display#setInterpolationDuration), or send a frame every %d ticks.", o.gap, o.cover)
	case o.gap > event.MaxGlide:
		f.Message += ": the update interval setting is too long"
		f.Fix = fmt.Sprintf("Move it at least every %d ticks: no glide lasts over %d.", o.cover, event.MaxGlide)
	case o.display:
		f.Message += ": the duration setting is too short"
		f.Fix = fmt.Sprintf("Set teleport_duration to %g (Display#setTeleportDuration), or move it every %d ticks.", o.gap, o.cover)
	default:
		f.Message += ": the update interval setting is too long"
		f.Fix = fmt.Sprintf("Move it at least every %d ticks, or seat it on a display with teleport_duration %g.", o.cover, o.gap)
	}
}
