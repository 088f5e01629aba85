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
	// visibleStep is the least change that counts as motion, in blocks or radians.
	visibleStep = 0.03
	// slowestPace is the longest gap, in ticks, between two updates of one motion.
	slowestPace = 25
	// steadyRun is how many late updates in a row make a pattern.
	steadyRun = 4
	// visibleFreeze is the least dry spell, in ticks, that isn't just the phase of the client's tick.
	visibleFreeze = 3
	// slowServer is the share of its tick rate under which a server is to blame.
	slowServer = 0.9
)

// pace follows the updates of one thing that the client blends: an entity's
// position, or a display's transform.
type pace struct {
	// The last update came at this time, in this packet, gap ticks after the one before.
	at     time.Duration
	packet int
	gap    int
	// cover is the ticks over which the client plays it.
	cover int
	step  event.Vec
	// run counts the updates in a row that went on with one motion at one pace.
	run int
}

// channel is which of an entity's blends a pace follows.
type channel uint8

const (
	positions channel = iota
	transforms
)

// paced takes an update that changes something by step, played over cover ticks.
func (w *World) paced(p *event.Packet, e *entity, on channel, cover int, step event.Vec) {
	last := &e.paces[on]
	gap := int(math.Round(float64(p.At-last.at) / float64(w.clock.length)))
	now := pace{at: p.At, packet: p.Number, gap: gap, cover: cover, step: step}
	goesOn := last.cover > 0 && step.LenSqr() >= visibleStep*visibleStep && last.step.Dot(step) > 0 &&
		last.step.LenSqr() >= visibleStep*visibleStep && !w.clock.frozen
	dry := gap - last.cover
	switch {
	case !goesOn:
	case w.stall.open && w.stall.witness(e, on, p, last):
		now.gap, now.run = last.gap, last.run
	case gap <= slowestPace && (last.run == 0 || abs(gap-last.gap) <= max(1, gap/8) && (dry > 0) == (last.gap > last.cover)):
		if now.run = last.run + 1; dry > 0 && now.run >= steadyRun {
			w.stopAndGo(p, e, on, last, &now)
		}
	case dry >= visibleFreeze && last.run >= 2:
		w.suspectStall(p, e, on, last, &now)
		now.gap, now.run = last.gap, last.run
	default:
		now.run = 1
	}
	// An update of another length, such as the whole state after a stall, ends a
	// run, and one that came in time ends a run of late ones.
	inTime := p.At-last.at <= time.Duration(last.cover)*w.clock.length
	if cover != last.cover && e.queue == nil || inTime && now.gap > cover {
		now.run = 0
	}
	*last = now
}

func abs(n int) int { return max(n, -n) }

// starving reports whether e is standing still between two updates that always come late.
func (w *World) starving(e *entity) bool {
	for _, p := range e.paces {
		if p.run < steadyRun || p.gap <= p.cover {
			continue
		}
		if since := int((w.now - p.at) / w.clock.length); since > p.cover && since <= p.gap {
			return true
		}
	}
	return false
}

// stopAndGo reports updates that are steadily further apart than they last.
func (w *World) stopAndGo(p *event.Packet, e *entity, on channel, last, now *pace) {
	dry := now.gap - last.cover
	if now.run == steadyRun {
		w.ledger.Counters.Starved += (steadyRun - 1) * dry
	}
	w.ledger.Counters.Starved += dry

	tps := w.server.tps()
	blame := "setting"
	// At full speed the server would have kept the client fed.
	if tps.Known && tps.Value < slowServer*w.clock.rate && float64(now.gap)*tps.Value/w.clock.rate < float64(last.cover)+0.75 {
		blame = "server"
	}
	// Until the game time has shown the server's speed, it could be either.
	if !tps.Known && w.server.count == 1 && p.At-w.server.last.at < tpsWindow {
		return
	}
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.Starved, Group: "pace " + blame, Entity: e.key, At: p.At, Size: float64(dry), Packets: [3]int{last.packet, p.Number},
	})
	if f == nil {
		return
	}
	f.Blame = blame
	f.Numbers = []model.Figure{{Name: "gap_ticks", Value: float64(now.gap)}, {Name: "duration_ticks", Value: float64(last.cover)}}
	f.Message = fmt.Sprintf("%s gets an update every %d ticks but plays each in %d, so it stands still for %d in between", e.title(), now.gap, last.cover, dry)
	switch {
	case blame == "server":
		f.Message += fmt.Sprintf(": the server runs at %.1f TPS", tps.Value)
		f.Numbers = append(f.Numbers, model.Figure{Name: "tps", Value: tps.Value})
		f.Fix = fixSlowServer
	case on == transforms:
		f.Message += ": the duration setting is too short"
		f.Fix = fmt.Sprintf("Set interpolation_duration to %d (Display#setInterpolationDuration), or send a frame every %d ticks.", now.gap, last.cover)
	case e.class == display:
		f.Message += ": the duration setting is too short"
		f.Fix = fmt.Sprintf("Set teleport_duration to %d (Display#setTeleportDuration), or move it every %d ticks.", now.gap, last.cover)
	default:
		f.Message += ": the update interval setting is too long"
		f.Fix = fmt.Sprintf("Move it at least every %d ticks, or seat it on a display with teleport_duration %d.", last.cover, now.gap)
	}
}

const fixSlowServer = "Find what slows the server's tick: /tps, /mspt and /spark profiler show it."
