package vanilla

import (
	"strconv"

	"github.com/google/uuid"

	"ticktap/model/event"
)

const (
	// maxEntities and maxProfiles bound memory. A client grinds to a halt well before either.
	maxEntities = 200_000
	maxProfiles = 100_000
)

// addressed returns the entity that a packet is for. The client drops packets for unknown ids.
func (w *World) addressed(id int32) *entity { return w.byID[id] }

func (w *World) add(id int32, kind *event.EntityType) *entity {
	w.remove(id)
	e := &entity{id: id, key: strconv.Itoa(int(id)), kind: kind, class: classOf(kind)}
	e.mount = mountOf(kind, e.class)
	w.byID[id], w.sorted = e, nil
	return e
}

func (w *World) spawn(p *event.Packet, s *event.Spawn) {
	at := pose{s.Pos, s.Look}
	if e := w.self; e != nil && e.id == s.ID && w.options.ReplayMod {
		e.uuid, e.base, e.based = s.UUID, s.Pos, true
		w.jumpPlayer(p, at)
		return
	}
	if len(w.byID) >= maxEntities {
		w.ledger.Trouble(p, &event.Trouble{What: event.Undecoded, Detail: "a spawn is ignored: the world is at its limit of 200,000 entities"})
		return
	}
	name, listed := w.profiles[s.UUID]
	isPlayer := s.Type.Name == playerType.Name
	// Without any player list, the source has left it out and it proves nothing.
	if isPlayer && !listed && w.profiles != nil && !w.profilesUnsure {
		return
	}
	e := w.add(s.ID, s.Type)
	e.uuid, e.base, e.based = s.UUID, s.Pos, true
	if isPlayer {
		e.profile = name
	}
	if e.class == living && w.is.stepQueue {
		e.queue = &stepQueue{speed: 1, ticks: queueTicks(s.Type)}
	}
	w.place(e, at)
	e.track.Jump(s.Pos, p)
	w.velocity(p, e, s.Vel)
}

func (w *World) remove(id int32) {
	e := w.byID[id]
	if e == nil {
		return
	}
	if w.self != nil && w.self.vehicle == e {
		w.local.lostVehicle = entityRef{id, true}
	}
	w.eject(e)
	w.dismount(e)
	if e == w.self {
		w.self = nil
	}
	w.checkSteering()
	e.gone, w.sorted = true, nil
	delete(w.byID, id)
}

func (w *World) pickup(t *event.Pickup) {
	e := w.addressed(t.ID)
	if e == nil || e.kind.Name == "experience_orb" {
		return
	}
	if e.count -= t.Count; e.count <= 0 || e.kind.Name != "item" {
		w.remove(t.ID)
	}
}

func (w *World) playerList(l *event.PlayerList) {
	if w.profiles == nil {
		w.profiles = map[uuid.UUID]string{}
	}
	for _, entry := range l.Players {
		if l.Remove {
			delete(w.profiles, entry.UUID)
		} else if len(w.profiles) < maxProfiles {
			w.profiles[entry.UUID] = entry.Name
		}
	}
}

// empty clears the world, as on a change of dimension or server.
func (w *World) empty() {
	clear(w.byID)
	clear(w.chunks.loaded)
	w.chunks.version, w.chunks.unsure = w.chunks.version+1, false
	w.active, w.sorted, w.self = nil, nil, nil
	w.local = local{profile: w.local.profile}
}

// addSelf creates the local player, whose place is unknown until it is teleported.
func (w *World) addSelf(id int32) {
	e := w.add(id, playerType)
	e.uuid, e.profile, e.steered = w.local.profile.UUID, w.local.profile.Name, true
	w.self, w.local = e, local{profile: w.local.profile}
}

func (w *World) join(j *event.Join) {
	w.empty()
	w.dimension = j.Dimension
	w.addSelf(j.ID)
}

func (w *World) respawn(r *event.Respawn) {
	self := w.self
	if r.Dimension != w.dimension {
		w.empty()
		w.dimension = r.Dimension
	}
	if self != nil {
		w.addSelf(self.id)
	}
}

// Forget implements [model.World].
func (w *World) Forget() {
	for _, e := range w.byID {
		e.placed, e.based, e.track.Known, e.left, e.cart = false, false, false, 0, nil
		if e.queue != nil {
			e.queue.steps = e.queue.steps[:0]
		}
	}
	// Chunks and players may have come in the meantime, so their absence no longer tells.
	w.chunks.loaded, w.chunks.unsure, w.profilesUnsure = nil, true, true
	w.local.player, w.local.vehicle = report{}, report{}
}
