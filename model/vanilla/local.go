package vanilla

import "ticktap/model/event"

// local is what is known of the local player beyond its entity. The client
// moves it, and the vehicle that it steers, and tells the server afterwards.
type local struct {
	profile event.Profile
	// Reports that come before a tick-end wait here for their tick.
	player, vehicle report
	// steering is the vehicle that the client moves, and lostVehicle one that
	// was removed from under the player.
	steering, lostVehicle entityRef
	teleport              pendingTeleport
}

type report struct {
	pose
	waiting bool
}

type entityRef struct {
	id int32
	ok bool
}

// pendingTeleport is a teleport whose answer is yet to come. The answer looks
// like a move, but isn't one and doesn't mark a tick.
type pendingTeleport struct {
	id      int32
	to      event.Vec
	pending bool
	// confirmed is true once this teleport has its confirm, and earlier while
	// the answer to one that came before it is half done.
	confirmed, earlier bool
}

func (w *World) playerTeleport(p *event.Packet, t *event.PlayerTeleport) {
	e := w.self
	if e == nil {
		return
	}
	to := w.reported(e).resolve(pose{t.Pos, t.Look}, t.Relative)
	w.local.teleport = pendingTeleport{id: t.TeleportID, to: to.pos, pending: true}
	w.local.lostVehicle = entityRef{}
	if e.vehicle != nil && w.is.separateSync || !e.placed && t.Relative&relativePos != 0 {
		return
	}
	w.jumpPlayer(p, to)
}

func (w *World) jumpPlayer(p *event.Packet, to pose) {
	w.local.player.waiting = false
	w.self.track.Jump(to.pos, p)
	w.snap(w.self, to)
}

func (w *World) playerTurn(t *event.PlayerTurn) {
	if e := w.self; e != nil {
		e.pose.Look = e.pose.resolve(pose{Look: t.Look}, t.Relative).Look
		e.old.Look = e.pose.Look
	}
}

func (w *World) confirm(p *event.Packet, c *event.Confirm) {
	t := &w.local.teleport
	t.confirmed = c.TeleportID == t.id
	t.earlier = !t.confirmed
	if c.HasPos && w.self != nil {
		w.answered(p, pose{c.Pos, c.Look})
	}
}

// answersTeleport reports whether m is the position that comes just before or after a confirm.
func (w *World) answersTeleport(m *event.PlayerMove) bool {
	t := &w.local.teleport
	return t.pending && m.HasPos && m.HasLook && (t.confirmed || t.earlier || m.Pos == t.to)
}

// answered takes the client's word for where the latest teleport put it.
func (w *World) answered(p *event.Packet, at pose) {
	if t := &w.local.teleport; t.pending && t.earlier && at.pos != t.to {
		t.earlier = false
		return
	}
	w.local.teleport = pendingTeleport{}
	if e := w.self; e.vehicle == nil && (!e.placed || w.reported(e).pos != at.pos) {
		w.jumpPlayer(p, at)
	}
}

func (w *World) playerMove(p *event.Packet, m *event.PlayerMove) {
	e := w.self
	if e == nil {
		return
	}
	if w.answersTeleport(m) {
		w.answered(p, pose{m.Pos, m.Look})
		return
	}
	if w.clock.by != endBeat {
		w.moveBeat(p.At)
	}
	to := w.reported(e)
	if m.HasLook {
		to.Look = m.Look
	}
	if m.HasPos {
		to.pos = m.Pos
		w.track(p, e, to, nil)
	}
	if m.HasPos || e.placed {
		w.report(e, to)
	}
}

// recordedMove takes a move that ReplayMod made up from the player's pose after a tick.
func (w *World) recordedMove(p *event.Packet, to pose) {
	e := w.self
	e.base, e.based = to.pos, true
	w.moveBeat(p.At)
	w.track(p, e, to, nil)
	w.report(e, to)
}

func (w *World) vehicleMove(p *event.Packet, m *event.VehicleMove) {
	if w.self == nil || w.self.vehicle == nil {
		return
	}
	v, to := w.self.root(), pose{m.Pos, m.Look}
	v.steered, v.left, w.local.steering = true, 0, entityRef{v.id, true}
	if v.queue != nil {
		v.queue.steps = v.queue.steps[:0]
	}
	if p.FromClient {
		w.track(p, v, to, nil)
		w.report(v, to)
		return
	}
	w.local.vehicle.waiting = false
	v.track.Jump(to.pos, p)
	w.snap(v, to)
}

// checkSteering hands a vehicle back to the server once the player has left it.
func (w *World) checkSteering() {
	ref := w.local.steering
	if v := w.byID[ref.id]; ref.ok && v != nil && v != w.self && (w.self == nil || w.self.root() != v) {
		v.steered, w.local.steering, w.local.vehicle = false, entityRef{}, report{}
	}
}

// teleportLostVehicle moves the player in place of a vehicle that was just removed.
func (w *World) teleportLostVehicle(p *event.Packet, t *event.Teleport) {
	if w.is.separateSync && w.self != nil && w.local.lostVehicle == (entityRef{t.ID, true}) {
		w.jumpPlayer(p, w.self.pose.resolve(pose{t.Pos, t.Look}, t.Relative))
	}
}

func (w *World) tickEnd(p *event.Packet) {
	if w.local.teleport.confirmed {
		w.local.teleport = pendingTeleport{}
	}
	if c := &w.clock; c.by == moveBeat && p.At-c.last < c.length/2 {
		c.last, c.by = p.At, endBeat // the move just before it has run this tick
		return
	}
	w.tick(p.At, endBeat)
}

func (w *World) reportOf(e *entity) *report {
	if e == w.self {
		return &w.local.player
	}
	return &w.local.vehicle
}

// reported is the last pose that the client gave for e.
func (w *World) reported(e *entity) pose {
	if r := w.reportOf(e); r.waiting {
		return r.pose
	}
	return e.pose
}

// report takes the pose that the client gave e in the present tick.
func (w *World) report(e *entity, to pose) {
	switch {
	case !e.placed:
		w.place(e, to)
	case w.clock.by == endBeat:
		*w.reportOf(e) = report{to, true}
	case e.vehicle != nil:
		e.pose.Look = to.Look
	default:
		e.pose = to
		w.reseat(e)
	}
	w.wake(e)
}

// reseat moves e's riders along with a pose that came after they had ticked.
func (w *World) reseat(e *entity) {
	for _, rider := range e.riders {
		rider.pose.pos = e.pose.pos.Add(w.seat(e, rider))
		w.reseat(rider)
	}
}

// takeReport applies a waiting report during its tick, and says whether there was one.
func (w *World) takeReport(e *entity) bool {
	r := w.reportOf(e)
	if !r.waiting {
		return false
	}
	e.pose, r.waiting = r.pose, false
	return true
}
