package vanilla

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// orphanAfter leaves a plugin time to notice that the vehicle has gone, and a server to remove an old player.
const orphanAfter = 2 * time.Second

// orphan finds what should have been removed: a rider after its vehicle, a part after its model, and a player after its successor came.
type orphan struct {
	strandedRiders
	// riders has the packet that removed each one's vehicle.
	riders waitlist[int]
	models []removedModel
	// players has the newest entity of each player, and copies the one that came after an older one.
	players map[uuid.UUID]slot.Key
	copies  waitlist[slot.Key]
	// counted has the last packet for which each entity was counted as a ghost.
	counted slot.Table[int]
}

func (r *orphan) clone() detector {
	return &orphan{r.copy(), r.riders.clone(), slices.Clone(r.models), maps.Clone(r.players), r.copies.clone(), r.counted.Clone()}
}

// onForget drops every suspicion, because the removal may have been lost.
func (r *orphan) onForget(*env) { *r = orphan{counted: r.counted} }

func (r *orphan) onEmpty(*env) { r.models = nil }

func orphanDue(w *env) int64 { return w.Clock.Count + int64(orphanAfter/w.Clock.Length) + 1 }

func (r *orphan) onDespawn(w *env, p *event.Packet, e *client.Entity) {
	r.strandedRiders.onDespawn(w, p, e)
	for _, rider := range e.Riders {
		if rider.IsDecoration() {
			r.riders.add(rider, orphanDue(w), p.Number)
		}
	}
	if e.IsDecoration() && e.Placed {
		r.notePart(w, p, e)
	}
}

func (r *orphan) onTick(w *env) {
	r.riders.settle(w, w.Clock.Count, r.judgeRider)
	r.copies.settle(w, w.Clock.Count, r.judgeCopy)
	if len(r.models) > 0 && w.Clock.Count%client.NormalRate == 0 {
		r.judgeModels(w, partAfter)
	}
}

func (r *orphan) onEnd(w *env) { r.judgeModels(w, orphanAfter) }

// raise counts e as a ghost, once for the packet that made it one, if that is sure.
func (r *orphan) raise(w *env, e *client.Entity, sure bool, s model.Sighting) *model.Finding {
	if counted := r.counted.Of(e.Slot); sure && *counted != s.Packets[0] {
		*counted = s.Packets[0]
		w.ledger.Counters.Ghosts++
	}
	s.Rule, s.Entity = rule.Orphan, e.Key
	return raiseAs(w, sure, s)
}

func (r *orphan) onMetadata(w *env, p *event.Packet, e *client.Entity, _ *event.Metadata) {
	b := r.stranded(e)
	if b == nil || p.At-b.at < orphanAfter {
		return
	}
	since := p.At - b.at
	seconds := since.Truncate(time.Second).Seconds()
	if f := r.raise(w, e, true, model.Sighting{At: p.At, Size: seconds, Packets: [3]int{b.packet, p.Number}}); f != nil {
		f.Message = fmt.Sprintf("%s still gets data %.0f s after its vehicle %d was removed", e.Title(), seconds, b.vehicle)
		f.Numbers = []model.Figure{{Name: "orphaned_ms", Value: float64(since.Milliseconds())}}
	}
}

// judgeRider reports a rider that has stayed. If its vehicle is back, that is for unresolved-parent.
func (r *orphan) judgeRider(w *env, e *client.Entity, removal int) {
	b := r.stranded(e)
	if b == nil || b.packet != removal {
		return
	}
	if w.ByID(b.vehicle) != nil || !onShow(e) || *r.counted.Of(e.Slot) == removal {
		return
	}
	// Alone, it may have been meant to stay.
	others := r.partsRemovedWith(w, e, b.at)
	f := r.raise(w, e, others > 0, model.Sighting{At: b.at, Packets: [3]int{b.packet, e.MountPacket}})
	if f == nil {
		return
	}
	f.Message = fmt.Sprintf("%s stays behind after its vehicle %d was removed", e.Title(), b.vehicle)
	if others > 0 {
		f.Message += " with the rest of the model"
		f.Fix = fixParts
	}
}

func (r *orphan) onSpawn(w *env, _ *event.Packet, e *client.Entity) {
	if !e.IsPlayer() || e.UUID == uuid.Nil {
		return
	}
	if key, ok := r.players[e.UUID]; ok {
		r.copies.add(w.BySlot(key), orphanDue(w), e.Slot)
	}
	if r.players == nil {
		r.players = map[uuid.UUID]slot.Key{}
	}
	r.players[e.UUID] = e.Slot
}

func (r *orphan) onLeave(_ *env, e *client.Entity) {
	if e.IsPlayer() && r.players[e.UUID] == e.Slot {
		delete(r.players, e.UUID)
	}
}

// judgeCopy reports a player who is there twice. The ghost is the one that the server no longer moves.
func (r *orphan) judgeCopy(w *env, ghost *client.Entity, newer slot.Key) {
	live := w.BySlot(newer)
	if live == nil {
		return
	}
	at, spawn := live.Born, live.SpawnPacket
	// Figures that share a skin may share a UUID. They come together, and neither has ever moved, or both still do.
	oldMoves, newMoves := ghost.Track.At > at, live.Track.At > at
	sure := !oldMoves && !w.Clock.Together(ghost.Born, at)
	if oldMoves && !newMoves {
		ghost, live = live, ghost
	}
	f := r.raise(w, ghost, sure, model.Sighting{Group: "player", At: at, Packets: [3]int{spawn, ghost.SpawnPacket}})
	if f != nil {
		f.Message = fmt.Sprintf("%s is a second copy of %s: both have one UUID, and neither was removed", ghost.Title(), live.Title())
		f.Fix = "When a player leaves or reconnects, remove the old entity for every viewer before you spawn the new one."
	}
}
