package vanilla

import (
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

const (
	// seatWindow is how far apart a teleport and its passenger list may be. They
	// leave the server in one tick, in either order.
	seatWindow = 2 * normalTick
	// correctingFor keeps the state on screen long enough to be read.
	correctingFor = 5 * normalTick
)

// correctionWatch sorts the server's placements of the local player into
// corrections and intended teleports. No field on the wire tells them apart.
type correctionWatch struct {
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

	acks ackWatch
	ping pingWatch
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

func (c *correctionWatch) clone() correctionWatch {
	d := *c
	d.acks.waiting = slices.Clone(c.acks.waiting)
	return d
}

// watchPlayer sees an event before the world applies it.
func (w *World) watchPlayer(p *event.Packet, e event.Event) {
	c := &w.corrections
	w.watchTime(p.At)
	switch e := e.(type) {
	case *event.PlayerMove:
		w.noteMove(p, e)
	case *event.VehicleMove:
		w.noteVehicleMove(p, e)
	case *event.PlayerTeleport:
		w.noteTeleport(p, e)
	case *event.Confirm:
		c.acks.confirm(p.At, e.TeleportID)
		if e.HasPos {
			c.player.add(p, pose{e.Pos, e.Look}, c.last.cause == nil)
		}
	case *event.Passengers:
		w.notePassengers(p, e)
	case *event.Command:
		c.command = sentCommand{p.At + w.ledger.AnswerTime(), IsTeleportCommand(e.Name)}
	case *event.Probe:
		if !e.KeepAlive && !e.Answer && e.Token <= 0 {
			c.fenceUntil = p.At + normalTick
		}
		c.ping.probe(p.At, e, w.ledger)
	case *event.Join:
		w.forgetCorrections()
		c.arriving = model.TeleportJoin
	case *event.Respawn:
		// A proxy follows a join with a respawn to change servers.
		joining := c.arriving == model.TeleportJoin
		if w.forgetCorrections(); joining {
			c.arriving = model.TeleportJoin
		} else {
			c.arriving = model.TeleportRespawn
		}
	case *event.Reconfigure, *event.Disconnect:
		w.forgetCorrections()
	}
}

// watchTime does what has fallen due. It runs on ticks and packets only, whose
// times don't depend on how often the world is advanced.
func (w *World) watchTime(now time.Duration) {
	c := &w.corrections
	if c.held && now-c.last.at > seatWindow {
		w.releaseTeleport()
	}
	riding := w.self != nil && w.self.vehicle != nil
	if c.riding && !riding && w.local.lostVehicle.ok {
		w.changeSeat(now, model.TeleportDismount)
	}
	c.riding = riding
	w.checkAcks(now)
}

func (w *World) noteMove(p *event.Packet, m *event.PlayerMove) {
	c := &w.corrections
	if w.self == nil || w.self.vehicle != nil || !m.HasPos && c.player.count == 0 {
		return
	}
	last := c.player.back(0)
	to, given := last.pose, last.given
	if m.HasLook {
		to.Look = m.Look
	}
	if w.answersTeleport(m) {
		to.pos, given = m.Pos, c.last.cause == nil
	} else if m.HasPos {
		to.pos, given = m.Pos, given && m.Pos == last.pos
	}
	c.player.add(p, to, given)
}

func (w *World) noteVehicleMove(p *event.Packet, m *event.VehicleMove) {
	c := &w.corrections
	if w.self == nil || w.self.vehicle == nil {
		return
	}
	if p.FromClient {
		c.vehicle.add(p, pose{m.Pos, m.Look}, false)
		return
	}
	w.releaseTeleport()
	moved := w.placing(p, w.self.root(), m.Pos)
	if w.judgeVehicle(&moved); moved.cause == nil && moved.moves() {
		c.vehicle.count = 0
	}
	w.recordPlacement(&moved)
}

func (w *World) noteTeleport(p *event.Packet, t *event.PlayerTeleport) {
	c, e := &w.corrections, w.self
	if e == nil {
		return
	}
	w.releaseTeleport()
	m := w.placing(p, e, w.reported(e).resolve(pose{t.Pos, t.Look}, t.Relative).pos)
	if !e.placed && t.Relative&relativePos != 0 {
		m.to = model.Point{}
	}
	w.judgeTeleport(&m, t)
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
	w.awaitConfirm(p, t.TeleportID, m.intent)
}

func (w *World) placing(p *event.Packet, e *entity, to event.Vec) placement {
	m := placement{
		at: p.At, packet: p.Number, entity: e.key, to: model.At(to),
		ping: w.ledger.Ping, segments: w.ledger.SegmentsFor(w.ledger.ClientMark()),
	}
	if e.placed {
		m.from = model.At(w.reported(e).pos)
	}
	return m
}

func (w *World) notePassengers(p *event.Packet, m *event.Passengers) {
	if w.self == nil {
		return
	}
	listed, rides := slices.Contains(m.Riders, w.self.id), w.self.vehicle != nil && w.self.vehicle.id == m.ID
	if listed && !rides {
		w.corrections.vehicle.count = 0
		w.changeSeat(p.At, model.TeleportMount)
	} else if rides && !listed {
		w.changeSeat(p.At, model.TeleportDismount)
	}
}

// changeSeat explains the teleport just before a mount or dismount, or else the one just after.
func (w *World) changeSeat(at time.Duration, kind model.TeleportKind) {
	c := &w.corrections
	if kind == model.TeleportDismount {
		c.player.count = 0 // they date from before the ride
	}
	m := &c.last
	if c.held && (m.cause == byServer || m.intent == model.TeleportOther || m.intent == model.TeleportCommand) {
		m.cause, m.intent = nil, kind
		return
	}
	c.seated = seatChange{kind, at}
}

func (w *World) releaseTeleport() {
	if c := &w.corrections; c.held {
		c.held = false
		w.recordPlacement(&c.last)
	}
}

func (w *World) recordPlacement(m *placement) {
	if m.cause == nil {
		w.ledger.Teleported(model.Teleport{At: m.at, Kind: m.intent, From: m.from, To: m.to, Distance: m.distance(), Packet: m.packet})
		return
	}
	w.corrections.correctedUntil = m.at + correctingFor
	w.ledger.Correct(model.Correction{
		At: m.at, Entity: m.entity, Kind: m.cause.kind, From: m.from, To: m.to,
		Distance: m.distance(), Ping: m.ping, Packet: m.packet, Segments: m.segments,
	})
	w.raiseCorrection(m)
}

// correcting reports whether e is the player or its vehicle, and has just been corrected.
func (w *World) correcting(e *entity) bool {
	c := &w.corrections
	return (c.held && c.last.cause != nil || w.now < c.correctedUntil) && w.self != nil && e == w.self.root()
}

func (w *World) tickCorrections() { w.watchTime(w.clock.last) }

// forgetCorrections drops all that was known of the player's path and of unconfirmed teleports.
func (w *World) forgetCorrections() {
	w.releaseTeleport()
	w.corrections = correctionWatch{ping: w.corrections.ping}
}

func (w *World) endCorrections() {
	w.releaseTeleport()
	w.checkAcks(w.now)
}
