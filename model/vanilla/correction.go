package vanilla

import (
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/vanilla/internal/client"
)

const (
	// seatWindow is how far apart a teleport and its passenger list may be. They
	// leave the server in one tick, in either order.
	seatWindow = 2 * client.NormalTick
	// correctingFor keeps the state on screen long enough to be read.
	correctingFor = 5 * client.NormalTick
)

// correction sorts the server's placements of the local player into
// corrections and intended teleports. No field on the wire tells them apart.
type correction struct {
	player, vehicle footprints
	// last is the latest teleport. While held, a passenger list may still explain it.
	last placement
	held bool
	// serverID is the last teleport id that could be the server's own count.
	serverID int32

	// arriving is the kind that the next teleport has because of a join or respawn.
	arriving model.TeleportKind
	seated   seatChange
	riding   bool
	command  sentCommand
	// fenceUntil ends the time in which an anticheat's ping counts as just before.
	fenceUntil time.Duration
	// correctedUntil ends the correcting state of the latest correction that was counted.
	correctedUntil time.Duration

	confirms confirms
}

type seatChange struct {
	kind model.TeleportKind
	at   time.Duration
}

type sentCommand struct {
	// until ends the wait for the teleport that the command may cause.
	until     time.Duration
	teleports bool
}

// placement is the server putting the player or its vehicle somewhere, and the verdict on it.
type placement struct {
	at       time.Duration
	packet   int
	entity   string
	from, to model.Point
	// One of intent and cause is set.
	intent model.TeleportKind
	cause  *cause
	// back is the stretch of the client's path that a correction undoes.
	back retreat
	// ping and segments are as they were on arrival.
	ping     model.Measure
	segments []string
}

func (m *placement) distance() model.Measure {
	if !m.from.Known || !m.to.Known {
		return model.Measure{}
	}
	return model.Number(m.to.Sub(m.from.Vec).Len())
}

// moves reports whether the player can see the placement.
func (m *placement) moves() bool {
	d := m.distance()
	return !d.Known || d.Value > samePlace
}

func (c *correction) clone() detector {
	twin := *c
	twin.confirms = c.confirms.clone()
	return &twin
}

func (c *correction) onTick(w *env) { c.watchTime(w, w.Clock.Last) }

func (c *correction) onEnd(w *env) { c.releaseTeleport(w) }

// onForget drops all that was known of the player's path and of unconfirmed teleports.
func (c *correction) onForget(w *env) {
	c.releaseTeleport(w)
	*c = correction{}
}

// describe marks the player and its vehicle just after a correction.
func (c *correction) describe(w *env, e *client.Entity, v *model.Entity) {
	recent := c.held && c.last.cause != nil || w.Now < c.correctedUntil
	if !recent || w.Self == nil {
		return
	}
	if e.Root() == w.Self.Root() && v.State != model.Extrapolated {
		v.State = model.Correcting
	}
}

// onEvent sees an event before the world applies it.
func (c *correction) onEvent(w *env, p *event.Packet, e event.Event) {
	c.watchTime(w, p.At)
	switch e := e.(type) {
	case *event.PlayerMove:
		c.noteMove(w, p, e)
	case *event.VehicleMove:
		c.noteVehicleMove(w, p, e)
	case *event.PlayerTeleport:
		c.noteTeleport(w, p, e)
	case *event.Confirm:
		c.confirms.confirm(p.At, e.TeleportID)
		if e.HasPos {
			c.player.add(p, client.Pose{Pos: e.Pos, Look: e.Look}, c.last.cause == nil)
		}
	case *event.Passengers:
		c.notePassengers(w, p, e)
	case *event.Command:
		c.command = sentCommand{p.At + w.ledger.AnswerTime(), IsTeleportCommand(e.Name)}
	case *event.Probe:
		if !e.KeepAlive && !e.Answer && e.Token <= 0 {
			c.fenceUntil = p.At + client.NormalTick
		}
	case *event.Join:
		c.onForget(w)
		c.arriving = model.TeleportJoin
	case *event.Respawn:
		// A proxy follows a join with a respawn to change servers.
		joining := c.arriving == model.TeleportJoin
		if c.onForget(w); joining {
			c.arriving = model.TeleportJoin
		} else {
			c.arriving = model.TeleportRespawn
		}
	case *event.Reconfigure, *event.Disconnect:
		c.onForget(w)
	}
}

// watchTime does what has fallen due. It runs on ticks and packets only, whose
// times don't depend on how often the world is advanced.
func (c *correction) watchTime(w *env, now time.Duration) {
	if c.held && now-c.last.at > seatWindow {
		c.releaseTeleport(w)
	}
	riding := w.Self != nil && w.Self.Vehicle != nil
	if c.riding && !riding && w.LostVehicle() {
		c.changeSeat(now, model.TeleportDismount)
	}
	c.riding = riding
}

func (c *correction) noteMove(w *env, p *event.Packet, m *event.PlayerMove) {
	onFoot := w.Self != nil && w.Self.Vehicle == nil
	if !onFoot || !m.HasPos && c.player.count == 0 {
		return
	}
	last := c.player.back(0)
	to, given := last.Pose, last.given
	if m.HasLook {
		to.Look = m.Look
	}
	if w.AnswersTeleport(m) {
		to.Pos, given = m.Pos, c.last.cause == nil
	} else if m.HasPos {
		to.Pos, given = m.Pos, given && m.Pos == last.Pos
	}
	c.player.add(p, to, given)
}

func (c *correction) noteVehicleMove(w *env, p *event.Packet, m *event.VehicleMove) {
	if w.Self == nil || w.Self.Vehicle == nil {
		return
	}
	if p.FromClient {
		c.vehicle.add(p, client.Pose{Pos: m.Pos, Look: m.Look}, false)
		return
	}
	c.releaseTeleport(w)
	moved := placing(w, p, w.Self.Root(), m.Pos)
	if c.judgeVehicle(w, &moved); moved.cause == nil && moved.moves() {
		c.vehicle.count = 0
	}
	c.recordPlacement(w, &moved)
}

func (c *correction) noteTeleport(w *env, p *event.Packet, t *event.PlayerTeleport) {
	e := w.Self
	if e == nil {
		return
	}
	c.releaseTeleport(w)
	m := placing(w, p, e, w.Reported(e).Resolve(client.Pose{Pos: t.Pos, Look: t.Look}, t.Relative).Pos)
	if !e.Placed && t.Relative&client.RelativePos != 0 {
		m.to = model.Point{}
	}
	c.judgeTeleport(w, &m, t)
	if m.cause == nil && m.intent != model.TeleportResend && m.moves() {
		c.player.count = 0 // the server accepts nothing from before a teleport, so can't go back to it
	}
	if m.intent == model.TeleportCommand {
		c.command = sentCommand{}
	}
	if t.TeleportID >= 0 {
		c.serverID = t.TeleportID
	}
	c.last, c.held, c.arriving, c.seated = m, true, "", seatChange{}
	c.confirms.await(w, p, t.TeleportID, false)
}

func placing(w *env, p *event.Packet, e *client.Entity, to event.Vec) placement {
	m := placement{
		at: p.At, packet: p.Number, entity: e.Key, to: model.At(to),
		ping: w.ledger.Ping, segments: w.ledger.SegmentsFor(w.ledger.ClientMark()),
	}
	if e.Placed {
		m.from = model.At(w.Reported(e).Pos)
	}
	return m
}

func (c *correction) notePassengers(w *env, p *event.Packet, m *event.Passengers) {
	if w.Self == nil {
		return
	}
	listed, rides := slices.Contains(m.Riders, w.Self.ID), w.Self.Vehicle != nil && w.Self.Vehicle.ID == m.ID
	if listed && !rides {
		c.vehicle.count = 0
		c.changeSeat(p.At, model.TeleportMount)
	} else if rides && !listed {
		c.changeSeat(p.At, model.TeleportDismount)
	}
}

// changeSeat explains the teleport just before a mount or dismount, or else the one just after.
func (c *correction) changeSeat(at time.Duration, kind model.TeleportKind) {
	if kind == model.TeleportDismount {
		c.player.count = 0 // they date from before the ride
	}
	m := &c.last
	unsure := m.cause == byServer || m.intent == model.TeleportOther || m.intent == model.TeleportCommand
	if c.held && unsure {
		m.cause, m.intent = nil, kind
		return
	}
	c.seated = seatChange{kind, at}
}

func (c *correction) releaseTeleport(w *env) {
	if c.held {
		c.held = false
		c.recordPlacement(w, &c.last)
	}
}

func (c *correction) recordPlacement(w *env, m *placement) {
	if m.cause == nil {
		w.ledger.Teleported(model.Teleport{At: m.at, Kind: m.intent, From: m.from, To: m.to, Distance: m.distance(), Packet: m.packet})
		return
	}
	c.correctedUntil = m.at + correctingFor
	w.ledger.Correct(model.Correction{
		At: m.at, Entity: m.entity, Kind: m.cause.kind, From: m.from, To: m.to,
		Distance: m.distance(), Ping: m.ping, Packet: m.packet, Segments: m.segments,
	})
	raiseCorrection(w, m)
}
