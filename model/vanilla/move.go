package vanilla

import (
	"cmp"
	"math"

	"ticktap/model/event"
)

// This file turns the server's packets into targets; tick.go plays them.

func (w *World) move(p *event.Packet, m *event.Move) {
	e := w.addressed(p, m.ID)
	if e == nil || e.steered && e != w.self && !w.is.separateSync {
		return
	}
	to := e.pose
	if w.is.fillFromTarget {
		to = e.destination()
	}
	if m.HasLook {
		to.Look = m.Look
	}
	w.path = w.path[:0]
	if m.HasPos {
		if !e.based {
			return
		}
		base := e.base
		if len(m.Steps) == 0 {
			e.base = shift(e.base, m.Delta)
		}
		for _, s := range m.Steps {
			e.base = shift(e.base, s.Delta)
			w.path = append(w.path, event.PathStep{Pos: e.base, Ticks: s.Ticks})
		}
		to.pos = e.base
		e.trail.moves, e.trail.lastStep = e.trail.moves+1, e.base.Sub(base).Len()
		if e.teleported && !e.steered {
			w.checkBase(p, e, base, e.base)
		}
		e.teleported = false
	}
	e.trail.onGround = m.OnGround
	if w.overruled(p, e, to) {
		return
	}
	if m.HasPos {
		w.track(p, e, to, w.path)
	} else if e.display != nil && e.track.Known && e.vehicle == nil {
		w.watchPace(p, e, to, nil)
	}
	w.aim(e, to, w.path)
}

func (w *World) teleport(p *event.Packet, t *event.Teleport) {
	if t.Relative&relativePos == 0 {
		w.adopt(t.ID)
	}
	e := w.addressed(p, t.ID)
	if e == nil {
		w.teleportLostVehicle(p, t)
		return
	}
	w.checkPosition(p, e, t.Pos)
	if !e.placed && t.Relative&relativePos != 0 {
		return
	}
	from := e.destination()
	to := from.resolve(pose{t.Pos, t.Look}, t.Relative)
	if e.teleported = w.is.separateSync; !w.is.separateSync {
		w.checkDrift(p, e, to.pos, t.OnGround)
		e.base, e.based = to.pos, true
	}
	if w.overruled(p, e, to) {
		return
	}
	w.arrive(p, e, from.pos, to, nil)
	if t.Vel != (event.Vec{}) {
		w.velocity(p, e, t.Vel)
	}
}

func (w *World) sync(p *event.Packet, s *event.Sync) {
	w.adopt(s.ID)
	e := w.addressed(p, s.ID)
	if e == nil {
		return
	}
	w.checkPosition(p, e, s.Pos)
	w.checkDrift(p, e, s.Pos, s.OnGround)
	e.base, e.based, e.teleported = s.Pos, true, false
	to := pose{s.Pos, s.Look}
	switch {
	case w.overruled(p, e, to):
	case !w.loaded(e.root()):
		w.track(p, e, to, s.Steps)
		w.snap(e, to)
	default:
		w.arrive(p, e, e.pose.pos, to, s.Steps)
	}
}

// overruled reports whether the client places e itself, so that the server's move has no effect.
func (w *World) overruled(p *event.Packet, e *entity, to pose) bool {
	if e == w.self && w.options.ReplayMod {
		w.recordedMove(p, to)
	}
	return e.steered
}

// arrive takes an absolute position, which is a jump if it is far from from.
func (w *World) arrive(p *event.Packet, e *entity, from event.Vec, to pose, path []event.PathStep) {
	if !e.placed || w.is.separateSync && to.pos.Sub(from).Len() > snapDistance {
		if e.display != nil && e.placed {
			w.displayMove(p, e, to)
		}
		e.track.Jump(to.pos, p)
		w.snap(e, to)
		return
	}
	w.track(p, e, to, path)
	w.aim(e, to, path)
}

// track notes a position for prediction and for the rules, before the entity is aimed at it.
func (w *World) track(p *event.Packet, e *entity, to pose, path []event.PathStep) {
	pos := to.pos
	if e.display != nil {
		w.displayMove(p, e, to)
	}
	if e.isPlayer() || e.isDecoration() {
		w.followerMove(p, e, to)
	}
	if e.track.Known && !e.steered && e.vehicle == nil {
		w.watchPace(p, e, to, path)
	}
	ticks := float64(pathTicks(path))
	if ticks <= 0 {
		ticks = math.Round(float64(p.At-e.track.At) / float64(w.clock.length))
	}
	// A velocity that came with the position is better than a difference.
	step, steered := e.track.Step, e.class == simulated && e.steeredAt == w.clock.count+1
	e.track.Add(pos, p, max(ticks, 1), w.clock.length)
	if steered {
		e.track.Steer(step, p.At)
	}
}

func (w *World) watchPace(p *event.Packet, e *entity, to pose, path []event.PathStep) {
	cover, step := w.glideLength(e), to.pos.Sub(e.track.Pos)
	if e.queue != nil {
		cover = cmp.Or(pathTicks(path), e.queue.ticks)
		w.checkStepStutter(p, e, cover, step)
	}
	if step != (event.Vec{}) {
		e.bereaved = bereavement{}
	} else if e.display != nil { // a display glides through a turn too
		from := e.destination()
		step = event.Vec{wrapDegrees(to.Yaw - from.Yaw), to.Pitch - from.Pitch}.Mul(math.Pi / 180)
	}
	w.paced(p, e, positions, cover, step)
}

func pathTicks(path []event.PathStep) int {
	total := 0
	for _, s := range path {
		total += s.Ticks
	}
	return total
}

// velocity steers the prediction of entities that the client moves by it.
// Others get velocities too, but are drawn from their positions alone.
func (w *World) velocity(p *event.Packet, e *entity, vel event.Vec) {
	if e != nil && e.class == simulated && e.kind != unknownType {
		e.track.Steer(vel, p.At)
		e.steeredAt = w.clock.count + 1
	}
}

// aim gives e a new target, to be reached as its class does.
func (w *World) aim(e *entity, to pose, path []event.PathStep) {
	w.wake(e)
	switch {
	case !e.placed:
		e.pose.Look = to.Look
	case w.is.skipsRepeats && e.gliding() && to == e.target:
	case e.queue != nil:
		enqueue(e, to, path)
	case w.glideLength(e) > 0:
		e.target, e.left = to, w.glideLength(e)
	case e.class == display && w.is.displays == displaySnapsAtTick:
		e.target, e.left, e.snapsAtTick = to, 1, true
		return
	case e.class == display && w.is.displays == displaySnapsOnArrival:
		e.left = 0
		w.snap(e, to)
	default:
		if to.pos != e.pose.pos {
			e.snapped = w.clock.count + 1
		}
		e.pose = to
	}
	e.snapsAtTick = false
}

func (w *World) glideLength(e *entity) int {
	switch e.class {
	case living:
		return livingGlide
	case boat:
		return w.is.boatGlide
	case minecart:
		return w.is.cartGlide
	case display:
		if e.teleportDuration > 0 && w.options.TeleportDuration > 0 {
			return w.options.TeleportDuration
		}
		return e.teleportDuration
	}
	return 0
}

// enqueue adds a path to the step queue, with the turn spread over it by time.
func enqueue(e *entity, to pose, path []event.PathStep) {
	from, total := e.destination(), pathTicks(path)
	e.target = to
	if len(path) == 0 || to.pos == from.pos {
		e.queue.push(e.pose, step{to, e.queue.ticks})
		return
	}
	elapsed := 0
	for _, s := range path {
		look := to.Look
		if elapsed += s.Ticks; elapsed < total && total > 0 {
			look = from.toward(to, float64(elapsed)/float64(total)).Look
		}
		e.queue.push(e.pose, step{pose{s.Pos, look}, s.Ticks})
	}
}

// snap puts e somewhere with no blend. As in the client, a running glide goes on from there.
func (w *World) snap(e *entity, to pose) {
	w.place(e, to)
	w.wake(e)
}

func (w *World) place(e *entity, to pose) {
	if e.placed && to.pos != e.pose.pos {
		e.snapped = w.clock.count + 1
	}
	e.old, e.pose, e.placed = to, to, true
}

func (w *World) cartSteps(p *event.Packet, c *event.CartPath) {
	e := w.addressed(p, c.ID)
	if e == nil || e.class != minecart || len(c.Steps) == 0 {
		return
	}
	last := c.Steps[len(c.Steps)-1]
	e.target = pose{last.Pos, last.Look}
	if !e.placed {
		w.snap(e, e.target)
	}
	if e.cart == nil {
		e.cart = &cartPath{}
	}
	e.cart.add(c.Steps)
	w.track(p, e, e.target, nil)
	w.wake(e)
}

// Base returns the position that an entity's next relative move adds to, if it is known.
func (w *World) Base(id int32) (event.Vec, bool) {
	if e := w.byID[id]; e != nil && e.based {
		return e.base, true
	}
	return event.Vec{}, false
}
