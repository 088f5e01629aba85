package vanilla

import (
	"math"
	"time"

	"ticktap/model/event"
)

const (
	// visibleStep is the least change that counts as motion, in blocks or radians.
	visibleStep = 0.03
	// slowestPace is the longest gap, in ticks, between two updates of one motion, unless they are played over a quarter of it.
	slowestPace = 25
	// steadyRun is how many late updates in a row make a pattern.
	steadyRun = 4
	// visibleFreeze is the least dry spell, in ticks, that isn't just the phase of the client's tick.
	visibleFreeze = 3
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
	// blame is the verdict on a run of late updates, once there is one.
	blame culprit
	// debt sums the parts of a tick by which the run's updates have been late.
	debt time.Duration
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
	case gap <= max(slowestPace, 4*max(last.cover, e.teleportDuration)) && (last.run == 0 || abs(gap-last.gap) <= max(1, gap/8) && (dry > 0) == (last.gap > last.cover)):
		if now.run = last.run + 1; now.run > steadyRun {
			now.blame, now.debt = last.blame, last.debt
		}
		if now.run >= steadyRun {
			w.checkPace(p, e, on, last, &now)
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
		if p.run < steadyRun || float64(p.gap) <= (1+paceSlack)*float64(p.cover) {
			continue
		}
		if since := int((w.now - p.at) / w.clock.length); since > p.cover && since <= p.gap {
			return true
		}
	}
	return false
}
