// Package vanilla recomputes what Minecraft's own client draws, by version.
package vanilla

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"ticktap/model"
	"ticktap/model/event"
)

// Options describe the source of the packets.
type Options struct {
	// ReplayMod sources lack the client's packets, and move the local player
	// with server packets that the mod made up.
	ReplayMod bool
	// MidConnection sources begin in play, without the join and the spawns so far.
	MidConnection bool
	// TeleportDuration, unless it is 0, replaces that of every display that glides.
	TeleportDuration int
}

// World is one client's world. It implements [model.World].
type World struct {
	options Options
	ledger  *model.Ledger
	version event.Handshake
	is      *behaviour

	now, lastPacket time.Duration
	clock           clock

	dimension string
	chunks    chunks
	byID      map[int32]*entity
	// active are the entities with motion to play. Riders tick with their vehicle.
	active []*entity
	// held is true while none of them can move until a packet comes, so that a silence costs nothing.
	held bool
	// sorted caches the entities in order of id; it is nil when stale.
	sorted []*entity
	self   *entity
	local  local

	profiles map[uuid.UUID]string
	// unsure is true after lost traffic, when the absence of a player or entity proves nothing.
	unsure bool
	// late is true until a source that began in play shows a join.
	late bool

	// What the rules are watching.
	server      serverClock
	silence     silence
	stall       stall
	overdue     []overdue
	wishes      []wish
	drops       []drop
	spots       map[spot]blinking
	stray       stray
	bundle      openBundle
	displays    displayWatch
	corrections correctionWatch
	followers   followerWatch

	// path is scratch space for a stepped move.
	path []event.PathStep
}

// New returns an empty world that writes to ledger.
func New(ledger *model.Ledger, o Options) *World {
	if o.ReplayMod {
		ledger.SetUnknown("corrections") // without the client's positions, they look like any teleport
	}
	w := &World{
		options: o, ledger: ledger, is: behaviourOf(0),
		clock: clock{length: normalTick, rate: normalRate},
		byID:  map[int32]*entity{}, spots: map[spot]blinking{},
	}
	if o.MidConnection {
		w.startLate()
	}
	return w
}

// Apply implements [model.World].
func (w *World) Apply(p *event.Packet) {
	w.Advance(p.At)
	w.lastPacket = p.At
	w.ledger.Carry(p)
	if !p.FromClient && !w.madeUp(p) {
		w.heard(p)
	}
	for _, e := range p.Events {
		if !w.applyEntity(p, e) {
			w.watchPlayer(p, e)
			w.applyConnection(p, e)
		}
	}
	w.held = false
}

// madeUp reports whether ReplayMod wrote p for the local player.
func (w *World) madeUp(p *event.Packet) bool {
	if !w.options.ReplayMod || w.self == nil || len(p.Events) == 0 {
		return false
	}
	id, ok := event.Subject(p.Events[0])
	return ok && id == w.self.id
}

func (w *World) applyEntity(p *event.Packet, e event.Event) bool {
	switch e := e.(type) {
	case *event.Move:
		w.move(p, e)
	case *event.Teleport:
		w.teleport(p, e)
	case *event.Sync:
		w.sync(p, e)
	case *event.CartPath:
		w.cartSteps(p, e)
	case *event.Velocity:
		w.velocity(p, w.addressed(p, e.ID), e.Vel)
	case *event.HeadTurn:
		w.addressed(p, e.ID) // heads don't move the entity
	case *event.Metadata:
		w.metadata(p, e)
	case *event.Passengers:
		w.watchPlayer(p, e)
		w.passengers(p, e)
	case *event.Spawn:
		w.spawn(p, e)
	case *event.Remove:
		for _, id := range e.IDs {
			w.despawn(p, id)
		}
	case *event.Pickup:
		w.pickup(e)
	default:
		return false
	}
	return true
}

func (w *World) applyConnection(p *event.Packet, e event.Event) {
	switch e := e.(type) {
	case *event.PlayerMove:
		w.playerMove(p, e)
	case *event.TickEnd:
		w.tickEnd(p)
	case *event.VehicleMove:
		w.vehicleMove(p, e)
	case *event.PlayerTeleport:
		w.playerTeleport(p, e)
	case *event.PlayerTurn:
		w.playerTurn(e)
	case *event.Confirm:
		w.confirm(p, e)
	case *event.Chunk:
		w.chunks.update(e)
	case *event.PlayerList:
		w.playerList(e)
	case *event.GameTime:
		w.gameTime(p.At, e.Ticks)
	case *event.Bundle:
		w.noteBundle(p, e)
	case *event.TickRate:
		w.clock.setRate(e)
	case *event.TickStep:
		w.clock.steps = max(0, e.Ticks)
	case *event.Handshake:
		w.version, w.is = *e, behaviourOf(cmp.Or(e.Assumed, e.Protocol))
	case *event.Login:
		w.local.profile = event.Profile{UUID: e.UUID, Name: e.Name}
	case *event.Join:
		w.join(e)
	case *event.Respawn:
		w.respawn(p, e)
	case *event.Reconfigure:
		w.empty()
		w.profiles = nil
	case *event.Trouble:
		w.ledger.Trouble(p, e)
	}
}

func (w *World) metadata(p *event.Packet, m *event.Metadata) {
	e := w.addressed(p, m.ID)
	if e == nil {
		return
	}
	w.checkMismatches(p, e, m)
	if e.display != nil {
		w.displayData(p, e, m)
	}
	e.update(m)
	w.checkOrphan(p, e)
	if m.Set.Has(event.FieldPose|event.FieldBaby|event.FieldMarker) && (e.vehicle != nil || len(e.riders) > 0) {
		w.wake(e) // its size has moved a seat
	}
}

// End implements [model.World].
func (w *World) End() {
	w.judgeStall()
	w.judgeOverdue()
	w.endDisplays()
	w.endCorrections()
	w.endFollowers()
}

// Clone implements [model.World].
func (w *World) Clone(ledger *model.Ledger) model.World {
	c := *w
	c.ledger, c.sorted, c.path, c.active = ledger, nil, nil, nil
	c.profiles, c.chunks.loaded = maps.Clone(w.profiles), maps.Clone(w.chunks.loaded)
	c.stall, c.wishes, c.drops, c.spots = w.stall.clone(), slices.Clone(w.wishes), slices.Clone(w.drops), maps.Clone(w.spots)
	c.corrections, c.followers, c.overdue = w.corrections.clone(), w.followers.clone(), slices.Clone(w.overdue)
	c.byID = make(map[int32]*entity, len(w.byID))
	for id, e := range w.byID {
		c.byID[id] = e.clone()
	}
	for _, e := range c.byID {
		if e.vehicle != nil {
			e.vehicle = c.byID[e.vehicle.id]
		}
		for i, rider := range e.riders {
			e.riders[i] = c.byID[rider.id]
		}
	}
	for _, e := range w.active {
		if !e.gone {
			c.active = append(c.active, c.byID[e.id])
		}
	}
	c.displays = w.displays.clone(c.byID)
	if w.self != nil {
		c.self = c.byID[w.self.id]
	}
	return &c
}
