package snapshot

import (
	"time"

	"ticktap/model"
	"ticktap/model/internal/blame"
	"ticktap/model/snapshot/internal/client"
)

const (
	// restShare is the share of its speed under which something has rested in a gap, and not travelled through it.
	restShare = 0.4
	// longStep is how many usual steps show travel. Something that stood still for most of a gap covers about one.
	longStep = 1.5
	// maxInterval is the most seconds between two updates of one motion, unless all snapshots are further apart.
	maxInterval = 0.5
	// A step makes up the way that was missed if it is over catchUpSteps
	// times the step before, and under catchUpLimit times that way: more is a jump.
	catchUpSteps = 3
	catchUpLimit = 2
)

// motion is what [starved] knows of one entity.
type motion struct {
	lastChange
	// unconfirmed are the ticks since its last position. The next one shows whether they were motion.
	unconfirmed motionTicks
}

// lastChange is an entity's last change of pose. Its times are the server's, in seconds.
type lastChange struct {
	// interval is the time since the change before. size and speed are in units or radians.
	at, interval, size, speed float64
	// heard is when it arrived.
	heard time.Duration
	// stall is the packet that ended the last stall to list the entity, and missed the way that it would have gone in that.
	stall  int
	missed float64
}

// motionTicks counts entity ticks in motion, and those of them that were drawn frozen.
type motionTicks struct{ moving, frozen int }

func (t motionTicks) confirm(l *model.Ledger) {
	l.Smoothness.Moving += t.moving
	l.Smoothness.Frozen += t.frozen
}

func (r *starved) countTicks(t *client.Tick) {
	for _, e := range t.Moving {
		ticks := &r.motions.Of(e.Key).unconfirmed
		if ticks.moving += t.Times; e.Frozen {
			ticks.frozen += t.Times
		}
	}
}

func (r *starved) moved(in *env, a *client.Arrival, move *client.Move) {
	e := move.Entity
	m := r.motions.Of(e.Key())
	switch move.Kind {
	case client.Placed:
		m.lastChange = lastChange{at: a.Stamp, heard: a.At}
		return
	case client.Stepped:
		r.confirmTicks(in, move, motionTicks{m.unconfirmed.moving + move.Frozen, m.unconfirmed.frozen + move.Frozen})
		m.unconfirmed = motionTicks{}
	}
	if move.Change == 0 {
		r.history.shown |= blame.SendsUnchanged
		return
	}
	r.clumps.stepped(a, m.heard)
	m.heard = a.At
	froze := r.stall.open && r.stall.froze&in.client.CoverOf(e).Bit != 0
	if froze && m.speed != 0 && in.client.NeedsUpdates(e) {
		r.stall.noteChange(a, move, &m.lastChange)
	}
	if since := a.Stamp - m.at; since > 0 {
		m.at, m.interval, m.size, m.speed = a.Stamp, since, move.Change, move.Change/max(since, move.Interval)
		if justSetOff := since > maxInterval && e.Speed() > 0; justSetOff {
			m.speed = e.Speed()
		}
	}
}

// confirmTicks counts the ticks before a step as motion, unless the entity turns out to have rested.
func (r *starved) confirmTicks(in *env, move *client.Move, ticks motionTicks) {
	if r.stall.open && move.Distance > 0 {
		r.stall.frozen += ticks.frozen
	}
	switch s := &r.stall; {
	case move.Distance > 0 && move.Distance >= restShare*move.SpeedBefore*move.Elapsed:
		ticks.confirm(in.ledger)
	case move.Distance > 0 && s.open:
		s.unsure = motionTicks{s.unsure.moving + ticks.moving, s.unsure.frozen + ticks.frozen}
	}
}

// noteChange takes a change that follows the stall, by an entity that had moved before it.
func (s *openStall) noteChange(a *client.Arrival, move *client.Move, last *lastChange) {
	if listed := last.stall == s.packets[1]; listed {
		// A server that steps by the clock may only make up the way in its next tick.
		least, most := max(restShare*last.missed, catchUpSteps*last.size), catchUpLimit*last.missed
		s.travelled = s.travelled || move.Change > least && move.Change < most
		return
	}
	interval := s.usual
	if last.interval <= maxInterval {
		interval = max(interval, last.interval)
	}
	// It was in motion if its next change was not yet due when the silence began, and is no later than due after it.
	due := interval - s.jitter()
	idleBefore, idleAfter := s.gap.Stamp-s.gap.StampGap-last.at, a.Stamp-s.gap.Stamp
	movedUpToIt := idleBefore > -s.jitter() && idleBefore < due
	if movedUpToIt && idleAfter < due {
		since := a.Stamp - last.at
		s.entities = append(s.entities, move.Entity.ID())
		last.stall, last.missed = s.packets[1], last.speed*since
		s.travelled = s.travelled || move.Change > last.speed*max(longStep*interval, restShare*since)
	}
}
