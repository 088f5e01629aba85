package snapshot

import (
	"ticktap/model"
	"ticktap/model/event"
)

// frames is an entity's place in the tree of parents.
type frames struct {
	// framed is true once the entity has had a parent.
	framed bool
	// held is where it was last drawn, and stays while its parent is missing.
	held model.Point
	// heldDepth is how many ancestors it had then.
	heldDepth int
	// cached is its placement in the world's frame of that number.
	cached placement
	frame  uint64
	// visiting is true while its ancestors are being placed: meeting it again is a cycle.
	visiting bool
	// heading is cached in the same way.
	heading      model.Pose
	headingKnown bool
	headingFrame uint64
	// parentPacket gave it its parent.
	parentPacket int
	stranding
}

// placement is where an entity is drawn in the world.
type placement struct {
	model.Pose
	known bool
	state model.State
	// parent is the frame that it is drawn in, which changes a delay later than on the wire.
	parent string
	// depth counts its ancestors.
	depth int
	// missing is the ancestor that isn't there, or one in a cycle, while it is unresolved.
	missing string
	cycle   bool
}

// maxFreshDepth bounds the cost of a change of parent. An entity with more
// ancestors is held where the last tick drew it, not where this moment does.
const maxFreshDepth = 64

func (w *World) reparent(p *event.Packet, e *entity, parent string) {
	w.frame++
	if e.heldDepth <= maxFreshDepth {
		w.hold(e)
	}
	e.parent, e.framed, e.parentPacket = parent, true, p.Number
	w.frame++
}

func (w *World) hold(e *entity) placement {
	at := w.placement(e)
	e.heldDepth = at.depth
	if at.known && at.state != model.Unresolved {
		e.held = model.At(at.Pos)
	}
	return at
}

// holdChildren notes where children are, in case their parent is about to go.
func (w *World) holdChildren() {
	for _, e := range w.all {
		if e.framed {
			at := w.hold(e)
			e.hadParent = e.hadParent || at.parent != "" && at.state != model.Unresolved
		}
	}
}

// local returns e's pose in its parent's frame.
func (w *World) local(e *entity) placement {
	at := placement{Pose: e.Pose, known: e.placed, state: model.Idle, parent: e.parent}
	switch {
	case !e.placed:
	case w.predicted(e):
		var own model.Entity
		w.owner.Describe(&own, w.now, w.step)
		at.Pos, at.known, at.state = own.Drawn.Vec, own.Drawn.Known, own.State
	case e.isBody:
		at.Pose, at.state = e.body.At(w.now, &w.set.body)
	case e.buffer.len() > 0:
		r := w.read(e, w.renderTick(w.now), w.limits())
		// A child that has left a parent which is gone by now doesn't wait for it.
		if old := r.to.parent; old != e.parent && old != "" && w.byID[old] == nil {
			at.state = model.Snapped
			break
		}
		at.Pose, at.state, at.parent = r.pose(), r.state, r.to.parent
	case w.set.eases():
		if at.Pose = w.set.eased(e, w.now); at.Pos.Sub(e.Pos).Len() > w.set.body.Tolerance {
			at.state = model.Interpolated
		}
	case e.track.StepAt(w.now) != event.Vec{}:
		at.state = model.Snapped
	}
	return at
}

// placement composes e's pose with its ancestors'. A child whose parent is
// missing is held: its numbers are an offset, not a place in the world.
func (w *World) placement(e *entity) placement {
	if e.frame == w.frame+1 {
		return e.cached
	}
	at := w.local(e)
	if at.parent != "" {
		above := placement{state: model.Unresolved, missing: at.parent}
		e.visiting = true
		if parent := w.byID[at.parent]; parent != nil && parent.visiting {
			above.cycle = true
		} else if parent != nil {
			above = w.placement(parent)
		}
		e.visiting, at.depth = false, above.depth+1
		if above.state == model.Unresolved {
			at.Pos, at.known = e.held.Vec, e.held.Known
			at.state, at.missing, at.cycle = model.Unresolved, above.missing, above.cycle
		} else {
			at.Pose, at.known = above.Compose(at.Pose), at.known && above.known
		}
	}
	e.cached, e.frame = at, w.frame+1
	return at
}

// heading returns e's pose in the world at the next tick, going by the wire.
func (w *World) heading(e *entity, own model.Point) (model.Pose, bool) {
	if e.headingFrame == w.frame+1 {
		return e.heading, e.headingKnown
	}
	// Until it is worked out, a cycle on the wire finds this entity unknown.
	e.headingFrame, e.headingKnown = w.frame+1, false
	pose, known := model.Pose{Pos: own.Vec, Rot: e.Rot}, own.Known
	if parent := w.byID[e.parent]; parent != nil {
		above, aboveKnown := w.heading(parent, w.ownView(parent).Predicted)
		pose, known = above.Compose(pose), known && aboveKnown
	} else if e.parent != "" {
		known = false
	}
	e.heading, e.headingKnown = pose, known
	return pose, known
}
