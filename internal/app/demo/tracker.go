package demo

// This file decides what to send about an entity, by the vanilla server's rules.

import (
	"math"
	"strings"

	"ticktap/model/event"
	"ticktap/replay/record"
)

const (
	// leastMove is the squared distance below which a move isn't worth a packet.
	leastMove = 7.63e-6
	// refreshTicks is how often a position is sent even if it is the same.
	refreshTicks = 60
	// syncAfter is how many chances to send may pass without an absolute position.
	syncAfter = 400
)

// tracked is what the client was last told of an actor.
type tracked struct {
	// pose holds the base of relative moves, and angles as they were rounded.
	pose
	headYaw float64
	riding  bool
	// age counts ticks since the spawn, and lastChance is its value at the last chance to send.
	age, lastChance int
	sinceSync       int
}

// updateInterval is the number of ticks between an entity's chances to send.
func updateInterval(kind string) int {
	switch {
	case strings.HasSuffix(kind, "_display"):
		return 1
	case kind == "player", kind == "mannequin", kind == "allay":
		return 2
	case kind == "item", kind == "experience_orb", kind == "arrow", kind == "falling_block":
		return 20
	}
	return 3
}

// track sends what has changed in this tick.
func (a *actor) track() {
	if a.sent == nil {
		a.introduce()
		return
	}
	if a.ridersChanged {
		a.sendRiders()
		a.ridersChanged = false
	}
	a.sent.age++
	due := a.sent.age%updateInterval(a.kind.Name) == 0 || len(a.changes) > 0
	if due && a != a.stage.me && !a.fake {
		a.sendMove()
		a.sendHead()
	}
	a.sendChanges()
}

// introduce sends the spawn bundle. It lists riders whether or not the client
// knows them yet; their own bundles repeat the list.
func (a *actor) introduce() {
	s, look := a.stage, rounded(a.Look)
	if a.name != "" {
		s.send(&event.PlayerList{Players: []event.Profile{{UUID: a.uuid, Name: a.name}}})
	}
	a.sent = &tracked{pose: pose{a.pos, look, a.airborne}, headYaw: look.Yaw, riding: a.vehicle != nil}
	s.send(&event.Bundle{Open: true})
	s.send(&event.Spawn{ID: a.id, UUID: a.uuid, Type: a.kind, Pos: a.pos, Look: look, HeadYaw: look.Yaw})
	a.sendChanges()
	if len(a.riders) > 0 {
		a.sendRiders()
	}
	if a.vehicle != nil {
		a.vehicle.sendRiders()
	}
	s.send(&event.Bundle{})
	a.ridersChanged = false
}

func (a *actor) sendRiders() {
	list := event.Passengers{ID: a.id}
	for _, r := range a.riders {
		list.Riders = append(list.Riders, r.id)
	}
	a.stage.send(&list)
}

func (a *actor) sendChanges() {
	for i := range a.changes {
		a.stage.send(&a.changes[i])
	}
	a.changes = nil
}

func (a *actor) sendHead() {
	if yaw := rounded(a.Look).Yaw; a.kind.Living && yaw != a.sent.headYaw {
		a.sent.headYaw = yaw
		a.stage.send(&event.HeadTurn{ID: a.id, Yaw: yaw})
	}
}

func (a *actor) sendMove() {
	sent := a.sent
	elapsed := sent.age - sent.lastChance
	sent.lastChance = sent.age
	move := event.Move{ID: a.id, Look: rounded(a.Look), OnGround: !a.airborne}
	move.HasLook = move.Look != sent.Look
	sent.Look = move.Look

	if a.vehicle != nil {
		sent.riding = true
	} else {
		sent.sinceSync++
		delta, fits := deltaBetween(sent.pos, a.pos)
		needsSync := sent.riding || sent.airborne != a.airborne || sent.sinceSync > syncAfter
		if !fits || needsSync {
			a.sendAbsolute(elapsed)
			return
		}
		if change := a.pos.Sub(sent.pos); change.Dot(change) >= leastMove || sent.age%refreshTicks == 0 {
			move.HasPos, sent.pos = true, a.pos
			if a.stepped() {
				move.Steps = []event.DeltaStep{{Delta: delta, Ticks: elapsed}}
			} else {
				move.Delta = delta
			}
		}
	}
	if move.HasPos || move.HasLook {
		a.stage.send(&move)
	}
}

func (a *actor) sendAbsolute(elapsed int) {
	a.sent.pos, a.sent.airborne, a.sent.riding, a.sent.sinceSync = a.pos, a.airborne, false, 0
	if !hasPacket(a.stage.version, record.ToClient, "sync_entity_position") {
		a.stage.send(&event.Teleport{ID: a.id, Pos: a.pos, Look: a.sent.Look, OnGround: !a.airborne})
		return
	}
	sync := event.Sync{ID: a.id, Pos: a.pos, Look: a.Look, OnGround: !a.airborne}
	if a.stepped() {
		sync.Steps = []event.PathStep{{Pos: a.pos, Ticks: elapsed}}
	}
	a.stage.send(&sync)
}

// stepped reports whether the client plays a's moves from a queue of timed steps.
func (a *actor) stepped() bool { return a.kind.Living && a.stage.version.Layout.SteppedMoves }

// deltaBetween rounds both ends, as Java does, and not their difference: that
// way the error never adds up.
func deltaBetween(base, pos event.Vec) (delta event.Delta, fits bool) {
	for i := range delta {
		units := math.Floor(pos[i]*event.DeltaScale+0.5) - math.Floor(base[i]*event.DeltaScale+0.5)
		if units < math.MinInt16 || units > math.MaxInt16 {
			return event.Delta{}, false
		}
		delta[i] = int32(units)
	}
	return delta, true
}

// rounded rounds angles down to the 1/256 turn that a byte holds.
func rounded(l event.Look) event.Look {
	const unit = 360.0 / 256
	return event.Look{Yaw: math.Floor(l.Yaw/unit) * unit, Pitch: math.Floor(l.Pitch/unit) * unit}
}
