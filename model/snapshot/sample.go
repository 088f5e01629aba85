package snapshot

import (
	"ticktap/model"
	"ticktap/model/event"
)

// takeSamples gives every entity a sample, mentioned or not: otherwise a still
// one would starve. Only in a sparse stream does a message say nothing of the others.
func (w *World) takeSamples(a *arrival, s *event.Snapshot) {
	if w.habits.Sparse {
		for i := range s.Entities {
			if e := w.byID[s.Entities[i].ID]; e != nil && s.Entities[i].Set.Has(event.PartPos|event.PartRot|event.PartParent) {
				w.watchRelay(a, e)
				w.takeSample(a, e, w.ownPace(a, e))
			}
		}
		return
	}
	pace := w.stream.gaps.median() * w.rate
	for _, e := range w.all {
		if e.placed && !e.isBody && e.mentioned != w.stream.count {
			e.stamp, e.speed, e.track.Step = a.stamp, 0, event.Vec{}
			w.drought.omits = true
		}
		w.takeSample(a, e, pace)
	}
}

// ownPace follows the ticks between an entity's messages. A longer gap is a
// pause, and moves the estimate only a little.
func (w *World) ownPace(a *arrival, e *entity) float64 {
	if e.buffer.len() == 0 {
		return 0
	}
	gap := a.tick - e.buffer.newest().tick
	if e.pace == 0 {
		e.pace = min(gap, w.delayTicks())
	}
	e.pace += (min(gap, 2*e.pace) - e.pace) / 4
	return e.pace
}

// takeSample adds e's present pose to its buffer. pace is the usual ticks between two.
func (w *World) takeSample(a *arrival, e *entity, pace float64) {
	had := e.buffer.len() > 0
	if !w.usesBuffer(e) {
		if e.buffer.clear(); had {
			w.ledger.Counters.Buffered--
		}
		return
	}
	if !had {
		w.ledger.Counters.Buffered++
	} else if w.habits.Quiet && pace > 0 && a.tick-e.buffer.newest().tick > stretched*pace {
		// It stood still through the silence, and didn't creep across it.
		held := *e.buffer.newest()
		held.tick, held.jump = a.tick-pace, false
		e.buffer.add(&held, w.set.capacity)
	}
	s := sample{tick: a.tick, Pose: e.Pose, parent: e.parent, jump: e.jumped}
	if had && a.dry > unseen*w.rate && e.speed > 0 {
		defer w.measureJump(e, e.buffer.read(a.render, w.limits()).pose().Pos, a.render)
	}
	if !e.buffer.add(&s, w.set.capacity) {
		// Messages that share a tick make one sample.
		newest := e.buffer.newest()
		newest.Pose, newest.parent, newest.jump = s.Pose, s.parent, s.jump || newest.jump
	}
	e.jumped, e.fresh = false, false
}

// read finds e's place in its buffer. In a quiet stream, a buffer that has run
// out is taken to be at rest until the next snapshot shows otherwise.
func (w *World) read(e *entity, render float64, l limits) reading {
	r := e.buffer.read(render, l)
	if w.habits.Quiet && r.state == model.Starved && (r.beyond || e.buffer.len() < w.set.capacity) {
		r.state = model.Interpolated
	}
	return r
}

// confirmMotion counts the ticks since e's last position as motion, unless it turns out to have rested.
func (w *World) confirmMotion(e *entity, distance, elapsed float64) {
	if s := &w.ledger.Smoothness; distance > 0 && distance >= restShare*e.speed*elapsed {
		s.Moving, s.Frozen = s.Moving+e.moving, s.Frozen+e.frozen
	} else if d := &w.drought; d.open && distance > 0 {
		d.moving, d.frozen = d.moving+e.moving, d.frozen+e.frozen
	}
	e.moving, e.frozen = 0, 0
}

// measureJump compares where e was drawn before a snapshot with where it is drawn after.
func (w *World) measureJump(e *entity, before event.Vec, render float64) {
	if r := e.buffer.read(render, w.limits()); r.from != r.to && !w.limits().breaks(r.from, r.to) {
		w.ledger.Smoothness.Jump = max(w.ledger.Smoothness.Jump, r.pose().Pos.Sub(before).Len())
	}
}
