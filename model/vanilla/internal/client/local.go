package client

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
	Pose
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
	e := w.Self
	if e == nil {
		return
	}
	to := w.Reported(e).Resolve(Pose{t.Pos, t.Look}, t.Relative)
	w.local.teleport = pendingTeleport{id: t.TeleportID, to: to.Pos, pending: true}
	w.local.lostVehicle = entityRef{}
	staysSeated := e.Vehicle != nil && w.Is.SeparateSync
	fromUnknown := !e.Placed && t.Relative&RelativePos != 0
	if staysSeated || fromUnknown {
		return
	}
	w.jumpPlayer(p, to)
}

func (w *World) jumpPlayer(p *event.Packet, to Pose) {
	w.local.player.waiting = false
	w.Self.Track.Jump(to.Pos, p)
	w.snap(w.Self, to)
}

func (w *World) playerTurn(t *event.PlayerTurn) {
	if e := w.Self; e != nil {
		e.Pose.Look = e.Pose.Resolve(Pose{Look: t.Look}, t.Relative).Look
		e.Old.Look = e.Pose.Look
	}
}

func (w *World) confirm(p *event.Packet, c *event.Confirm) {
	t := &w.local.teleport
	t.confirmed = c.TeleportID == t.id
	t.earlier = !t.confirmed
	if c.HasPos && w.Self != nil {
		w.answered(p, Pose{c.Pos, c.Look})
	}
}

// AnswersTeleport reports whether m is the position that comes just before or after a confirm.
func (w *World) AnswersTeleport(m *event.PlayerMove) bool {
	t := &w.local.teleport
	whole := m.HasPos && m.HasLook
	expected := t.confirmed || t.earlier || m.Pos == t.to
	return t.pending && whole && expected
}

// answered takes the client's word for where the latest teleport put it.
func (w *World) answered(p *event.Packet, at Pose) {
	if t := &w.local.teleport; t.pending && t.earlier && at.Pos != t.to {
		t.earlier = false
		return
	}
	w.local.teleport = pendingTeleport{}
	if e := w.Self; e.Vehicle == nil && (!e.Placed || w.Reported(e).Pos != at.Pos) {
		w.jumpPlayer(p, at)
	}
}

func (w *World) playerMove(p *event.Packet, m *event.PlayerMove) {
	e := w.Self
	if e == nil {
		return
	}
	if w.AnswersTeleport(m) {
		w.answered(p, Pose{m.Pos, m.Look})
		return
	}
	if w.Clock.By != EndBeat {
		w.moveBeat(p.At)
	}
	to := w.Reported(e)
	if m.HasLook {
		to.Look = m.Look
	}
	if m.HasPos {
		to.Pos = m.Pos
		w.track(p, e, &to, nil)
	}
	if m.HasPos || e.Placed {
		w.report(e, to)
	}
}

// recordedMove takes a move that ReplayMod made up from the player's pose after a tick.
func (w *World) recordedMove(p *event.Packet, to Pose) {
	e := w.Self
	e.Base, e.Based = to.Pos, true
	w.moveBeat(p.At)
	w.track(p, e, &to, nil)
	w.report(e, to)
}

func (w *World) vehicleMove(p *event.Packet, m *event.VehicleMove) {
	if w.Self == nil || w.Self.Vehicle == nil {
		return
	}
	v, to := w.Self.Root(), Pose{m.Pos, m.Look}
	v.Steered, v.Left, w.local.steering = true, 0, entityRef{v.ID, true}
	if v.Queue != nil {
		v.Queue.steps = v.Queue.steps[:0]
	}
	if p.FromClient {
		w.track(p, v, &to, nil)
		w.report(v, to)
		return
	}
	w.local.vehicle.waiting = false
	v.Track.Jump(to.Pos, p)
	w.snap(v, to)
}

// LostVehicle reports whether the player's vehicle was removed from under it, since its last teleport.
func (w *World) LostVehicle() bool { return w.local.lostVehicle.ok }

// checkSteering hands a vehicle back to the server once the player has left it.
func (w *World) checkSteering() {
	ref := w.local.steering
	v := w.byID[ref.id]
	if !ref.ok || v == nil || v == w.Self {
		return
	}
	if w.Self == nil || w.Self.Root() != v {
		v.Steered, w.local.steering, w.local.vehicle = false, entityRef{}, report{}
	}
}

// teleportLostVehicle moves the player in place of a vehicle that was just removed.
func (w *World) teleportLostVehicle(p *event.Packet, t *event.Teleport) {
	if w.Is.SeparateSync && w.Self != nil && w.local.lostVehicle == (entityRef{t.ID, true}) {
		w.jumpPlayer(p, w.Self.Pose.Resolve(Pose{t.Pos, t.Look}, t.Relative))
	}
}

func (w *World) tickEnd(p *event.Packet) {
	if w.local.teleport.confirmed {
		w.local.teleport = pendingTeleport{}
	}
	if c := &w.Clock; c.By == MoveBeat && p.At-c.Last < c.Length/2 {
		c.Last, c.By = p.At, EndBeat // the move just before it has run this tick
		return
	}
	w.tick(p.At, EndBeat)
}

func (w *World) reportOf(e *Entity) *report {
	if e == w.Self {
		return &w.local.player
	}
	return &w.local.vehicle
}

// Reported is the last pose that the client gave for e.
func (w *World) Reported(e *Entity) Pose {
	if r := w.reportOf(e); r.waiting {
		return r.Pose
	}
	return e.Pose
}

// report takes the pose that the client gave e in the present tick.
func (w *World) report(e *Entity, to Pose) {
	switch {
	case !e.Placed:
		w.place(e, to)
	case w.Clock.By == EndBeat:
		*w.reportOf(e) = report{to, true}
	case e.Vehicle != nil:
		e.Pose.Look = to.Look
	default:
		e.Pose = to
		w.reseat(e)
	}
	w.wake(e)
}

// reseat moves e's riders along with a pose that came after they had ticked.
func (w *World) reseat(e *Entity) {
	for _, rider := range e.Riders {
		rider.Pose.Pos = e.Pose.Pos.Add(w.seat(e, rider))
		w.reseat(rider)
	}
}

// takeReport applies a waiting report during its tick, and says whether there was one.
func (w *World) takeReport(e *Entity) bool {
	r := w.reportOf(e)
	if !r.waiting {
		return false
	}
	e.Pose, r.waiting = r.Pose, false
	return true
}
