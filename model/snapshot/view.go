package snapshot

import (
	"cmp"
	"math"
	"slices"

	"ticktap/model"
	"ticktap/model/event"
)

// The rough cost of an entity and of a sample.
const entityBytes, sampleBytes = 1000, 96

// Status implements [model.World].
func (w *World) Status() model.Status {
	return model.Status{
		Client: w.set.preset, Assumes: w.set.describe(w.duration(w.delayTicks())), Self: w.self,
		Decoding: w.habits.Decoding, Guessed: w.habits.Guessed,
		Unit: cmp.Or(w.habits.Unit, "units"), Tick: w.step, Entities: len(w.all),
		Bytes: len(w.all)*entityBytes + w.ledger.Counters.Buffered*w.set.capacity*sampleBytes,
	}
}

// Entities implements [model.World].
func (w *World) Entities(dst []model.Entity) []model.Entity {
	if w.sorted == nil {
		w.sorted = slices.Clone(w.all)
		slices.SortFunc(w.sorted, func(a, b *entity) int { return model.CompareIDs(a.id, b.id) })
	}
	dst = slices.Grow(dst, len(w.sorted))
	for _, e := range w.sorted {
		dst = append(dst, w.describe(e))
	}
	return dst
}

// Entity implements [model.World].
func (w *World) Entity(id string) (model.Entity, bool) {
	if e := w.byID[id]; e != nil {
		return w.describe(e), true
	}
	return model.Entity{}, false
}

// ownView describes e in its parent's frame.
func (w *World) ownView(e *entity) model.Entity {
	v := model.Entity{
		ID: e.id, Type: e.kind, Label: e.label, Parent: cmp.Or(e.parent, e.owner), Local: e.id == w.self,
		Traffic: e.traffic, Age: w.now - e.born, SpawnPacket: e.spawnPacket, ParentPacket: e.parentPacket,
	}
	e.track.Describe(&v, w.now, w.step)
	switch {
	case w.predicted(e):
		w.owner.Describe(&v, w.now, w.step)
	case e.isBody:
		v.Motion = "spring-corrected body"
		if e.placed {
			v.Predicted, v.Speed = model.At(e.Pos.Add(e.Vel.Mul(w.step.Seconds()))), model.Number(e.Vel.Len())
		}
	case e.buffer.len() > 0:
		v.Motion, v.Depth = "snapshot buffer", model.Number(e.buffer.newest().tick-w.renderTick(w.now))
	case w.set.eases():
		v.Motion = "closes on its position each frame"
	case w.set.smoothing == unsmoothed:
		v.Motion = "no smoothing"
	}
	return v
}

func (w *World) describe(e *entity) model.Entity {
	v, at := w.ownView(e), w.placement(e)
	v.State, v.Drawn = at.state, model.Point{}
	if at.known {
		v.Drawn = model.At(at.Pos)
	}
	if at.known && at.state != model.Unresolved && (e.hasRot || e.framed) {
		v.Rot = &at.Rot
		ahead := model.Turn(at.Rot, event.Vec{0, 0, 1})
		v.Yaw = model.Number(math.Atan2(ahead[0], ahead[2]) * 180 / math.Pi)
		v.Pitch = model.Number(math.Atan2(-ahead[1], math.Hypot(ahead[0], ahead[2])) * 180 / math.Pi)
	}
	if e.parent != "" {
		pose, known := w.heading(e, v.Predicted)
		if v.Predicted = model.At(pose.Pos); !known {
			v.Predicted = model.Point{}
		}
	}
	return v
}
