package client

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
	cached Placement
	frame  uint64
	// visiting is true while its ancestors are being placed: meeting it again is a cycle.
	visiting bool
	// heading is cached in the same way.
	heading      model.Pose
	headingKnown bool
	headingFrame uint64
	// parentPacket gave it its parent.
	parentPacket int
}

// Placement is where an entity is drawn in the world.
type Placement struct {
	model.Pose
	Known bool
	State model.State
	// Parent is the frame that it is drawn in, which changes a delay later than on the wire.
	Parent string
	// depth counts its ancestors.
	depth int
	// Missing is the ancestor that isn't there, or one in a Cycle, while it is unresolved.
	Missing string
	Cycle   bool
}

// maxFreshDepth bounds the cost of a change of parent. An entity with more
// ancestors is held where the last tick drew it, not where this moment does.
const maxFreshDepth = 64

func (c *Client) reparent(p *event.Packet, e *Entity, parent string) {
	c.frame++
	if e.heldDepth <= maxFreshDepth {
		c.hold(e)
	}
	e.parent, e.framed, e.parentPacket = parent, true, p.Number
	c.frame++
}

func (c *Client) hold(e *Entity) Placement {
	at := c.Placement(e)
	e.heldDepth = at.depth
	if at.Known && at.State != model.Unresolved {
		e.held = model.At(at.Pos)
	}
	return at
}

// holdChildren notes where children are, in case their parent is about to go.
func (c *Client) holdChildren() {
	for _, e := range c.Awake() {
		if e.framed {
			c.hold(e)
		}
	}
}

// local returns e's pose in its parent's frame.
func (c *Client) local(e *Entity) Placement {
	c.catchUp(e)
	at := Placement{Pose: e.Pose, Known: e.placed, State: model.Idle, Parent: e.parent}
	s := c.styleOf(e)
	switch {
	case !e.placed:
	case c.Predicts(e):
		var own model.Entity
		c.player.Describe(&own, c.now, c.step)
		at.Pos, at.Known, at.State = own.Drawn.Vec, own.Drawn.Known, own.State
	case e.isBody:
		at.Pose, at.State = e.body.At(c.now, &s.body)
	case e.buffer.len() > 0:
		r := c.read(&e.buffer, s, c.renderTick(s, c.now), c.limits(s))
		// A child that has left a parent which is gone by now doesn't wait for it.
		if old := r.to.parent; old != e.parent && old != "" && c.byID[old] == nil {
			at.State = model.Snapped
			break
		}
		at.Pose, at.State, at.Parent = r.pose(), r.state, r.to.parent
	case s.eases():
		at.Pose = s.eased(e, c.now, c.rate)
		at.State = c.easeState(e, at.Pos)
	case e.track.StepAt(c.now) != event.Vec{}:
		at.State = model.Snapped
	}
	return at
}

// Placement composes e's pose with its ancestors'. A child whose parent is
// missing is held: its numbers are an offset, not a place in the world.
func (c *Client) Placement(e *Entity) Placement {
	if e.frame == c.frame+1 {
		return e.cached
	}
	at := c.local(e)
	if at.Parent == "" && !e.framed {
		return at // reading its buffer again costs less than keeping this
	}
	if at.Parent != "" {
		above := Placement{State: model.Unresolved, Missing: at.Parent}
		e.visiting = true
		if parent := c.byID[at.Parent]; parent != nil && parent.visiting {
			above.Cycle = true
		} else if parent != nil {
			above = c.Placement(parent)
		}
		e.visiting, at.depth = false, above.depth+1
		if above.State == model.Unresolved {
			at.Pos, at.Known = e.held.Vec, e.held.Known
			at.State, at.Missing, at.Cycle = model.Unresolved, above.Missing, above.Cycle
		} else {
			at.Pose, at.Known = above.Compose(at.Pose), at.Known && above.Known
		}
	}
	e.cached, e.frame = at, c.frame+1
	return at
}

// heading returns e's pose in the world at the next tick, going by the wire.
func (c *Client) heading(e *Entity, own model.Point) (model.Pose, bool) {
	if e.headingFrame == c.frame+1 {
		return e.heading, e.headingKnown
	}
	// Until it is worked out, a cycle on the wire finds this entity unknown.
	e.headingFrame, e.headingKnown = c.frame+1, false
	pose, known := model.Pose{Pos: own.Vec, Rot: e.Rot}, own.Known
	if parent := c.byID[e.parent]; parent != nil {
		above, aboveKnown := c.heading(parent, c.ownView(parent).Predicted)
		pose, known = above.Compose(pose), known && aboveKnown
	} else if e.parent != "" {
		known = false
	}
	e.heading, e.headingKnown = pose, known
	return pose, known
}
