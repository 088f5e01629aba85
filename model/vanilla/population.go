package vanilla

import (
	"strconv"

	"github.com/google/uuid"

	"ticktap/model"
	"ticktap/model/event"
)

const (
	// maxEntities and maxProfiles bound memory. A client grinds to a halt well before either.
	maxEntities = 200_000
	maxProfiles = 100_000
)

func (w *World) add(id int32, kind *event.EntityType) *entity {
	w.remove(id)
	e := &entity{id: id, key: strconv.Itoa(int(id)), kind: kind, class: classOf(kind), born: w.now}
	e.mount = mountOf(kind, e.class)
	if e.class == display {
		e.display = newDisplayState(w.clock.count)
		w.displays.count++
	}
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
	if isPlayer && !listed && w.profiles != nil && !w.unsure {
		return
	}
	w.despawn(p, s.ID)
	e := w.add(s.ID, s.Type)
	e.traffic.Add(p.Bytes)
	e.spawnPacket, e.trail.packet, e.paces[positions].at = p.Number, p.Number, p.At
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
	w.wishSpawned(e.id)
	w.noteSpawn(p, e)
	w.checkPosition(p, e, s.Pos)
}

// despawn removes an entity on the server's word.
func (w *World) despawn(p *event.Packet, id int32) {
	if e := w.byID[id]; e != nil {
		w.noteRemoval(p, e)
		w.dropWishes(func(r wish) bool { return r.rider == id || r.vehicle == id && !r.bereft })
		w.bereave(p, e)
		w.remove(id)
	}
}

// retire closes the books on an entity that is leaving.
func (w *World) retire(e *entity) {
	w.followerGone(e)
	if e.display != nil {
		w.displays.count--
	}
	w.ledger.Retire(model.Cost{Name: e.key, Type: e.kind.Name, Label: e.label(), Traffic: e.traffic, Over: w.now - e.born})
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
	w.retire(e)
	e.gone, w.sorted = true, nil
	delete(w.byID, id)
}

func (w *World) pickup(t *event.Pickup) {
	e := w.byID[t.ID]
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
	for _, e := range w.inOrder() {
		w.retire(e)
	}
	w.judgeStall()
	w.judgeOverdue()
	w.server.forget()
	w.wishes, w.drops = nil, nil
	w.displays.pending, w.displays.doubts = nil, nil
	clear(w.spots)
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
	w.dimension, w.late = j.Dimension, false
	w.addSelf(j.ID)
}

func (w *World) respawn(p *event.Packet, r *event.Respawn) {
	self := w.self
	if r.Dimension != w.dimension {
		w.empty()
		// If the old dimension is unknown this may be the same one, whose chunks the client keeps.
		w.dimension, w.chunks.unsure = r.Dimension, w.late && w.dimension == ""
	} else if self != nil {
		w.bereave(p, self) // the client makes a new player, with no riders
	}
	if self != nil {
		w.addSelf(self.id)
	}
}

// Forget implements [model.World].
func (w *World) Forget() {
	for _, e := range w.byID {
		e.placed, e.based, e.track.Known, e.left, e.cart = false, false, false, 0, nil
		e.paces, e.trail, e.bereaved, e.teleported = [2]pace{}, trail{}, bereavement{}, false
		if e.queue != nil {
			e.queue.steps = e.queue.steps[:0]
		}
	}
	// Chunks and players may have come in the meantime, so their absence no longer tells.
	w.chunks.loaded, w.chunks.unsure, w.unsure = nil, true, true
	w.local.player, w.local.vehicle = report{}, report{}
	w.judgeOverdue()
	w.server.forget()
	w.wishes, w.drops, w.stall.open = nil, nil, false
	w.bundle = openBundle{}
	w.forgetDisplays()
	w.forgetCorrections()
	w.forgetFollowers()
}
