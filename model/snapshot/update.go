package snapshot

import (
	"cmp"
	"slices"

	"ticktap/model"
	"ticktap/model/event"
)

// maxEntities bounds memory. Browser games keep a few thousand at most.
const maxEntities = 100_000

// arrival is a snapshot that is being applied.
type arrival struct {
	*event.Packet
	beat
	// render is the tick that the client was drawing, and dry how far that was past the newest sample.
	render, dry float64
	// perSecond is the ticks of prediction in a second.
	perSecond float64
	// share is the bytes charged to each entity mentioned.
	share int
}

func (w *World) snapshot(p *event.Packet, s *event.Snapshot) {
	a := &arrival{Packet: p, beat: w.place(p, s), share: p.Bytes / max(1, len(s.Entities))}
	w.ticker.heard(p.At)
	if len(s.Removed) > 0 {
		w.holdChildren()
	}
	switch {
	case a.stale:
		w.stream.stale++
	case !a.repeat:
		w.watchDrought(a)
		w.follow(p, a.beat)
		w.watchDrift(p)
	case w.stream.unit == event.Unstamped && w.drought.open:
		w.watchDrought(a) // a clump can arrive within one microsecond
	}
	w.step = w.tickLength()
	w.stream.countBurst(a.beat)
	w.drought.restates = w.drought.restates || len(s.Entities)+len(s.Removed) == 0
	a.perSecond = 1 / w.step.Seconds()
	// Removals come first, so that an id can be reused at once.
	w.remove(s.Removed)
	for i := range s.Entities {
		w.update(a, &s.Entities[i])
	}
	if !a.stale {
		w.takeSamples(a, s)
	}
}

func (w *World) remove(ids []string) {
	for _, id := range ids {
		e := w.byID[id]
		if e == nil {
			continue
		}
		if e.buffer.len() > 0 {
			w.ledger.Counters.Evicted++
			w.ledger.Counters.Buffered--
		}
		w.ledger.Retire(model.Cost{Name: e.id, Type: e.kind, Label: e.label, Traffic: e.traffic, Over: w.now - e.born})
		e.gone, w.sorted = true, nil
		delete(w.byID, id)
	}
	if len(w.byID) < len(w.all) {
		w.all = slices.DeleteFunc(w.all, func(e *entity) bool { return e.gone })
	}
}

func (w *World) spawn(p *event.Packet, id string) *entity {
	if len(w.all) >= maxEntities {
		w.ledger.Trouble(p, &event.Trouble{What: event.Undecoded, Detail: "an entity is ignored: the world is at its limit of 100,000"})
		return nil
	}
	e := &entity{id: id, kind: "entity", fresh: true, born: p.At, spawnPacket: p.Number}
	e.Rot = event.NoRotation
	w.byID[id], w.all, w.sorted = e, append(w.all, e), nil
	return e
}

func (w *World) update(a *arrival, u *event.Update) {
	e := w.byID[u.ID]
	if e != nil && a.stale {
		return
	}
	if e == nil {
		if e = w.spawn(a.Packet, u.ID); e == nil {
			return
		}
	}
	e.traffic.Add(a.share)
	if u.Set.Has(event.PartType) {
		e.kind = u.Type
	}
	if u.Set.Has(event.PartLabel) {
		e.label = u.Label
	}
	if u.Set.Has(event.PartBody) && u.Body != e.isBody {
		e.isBody, e.fresh = u.Body, true
	}
	if u.Set.Has(event.PartAck) && w.self == "" {
		w.self = e.id
	}
	if u.Set.Has(event.PartMode) && (e.id == w.self || w.self == "") {
		w.ledger.Mode(u.Mode, a.At)
	}
	// A second position for the same stamp is stale.
	if a.repeat && e.mentioned == w.stream.count && w.stream.unit != event.Unstamped && !u.Set.Has(event.PartAck) {
		return
	}
	jumped := w.declaresJump(a, e, u)
	if u.Set.Has(event.PartPos | event.PartRot | event.PartVel | event.PartAngVel) {
		w.move(a, e, u, jumped)
	}
	if e.id == w.self && e.placed && u.Set.Has(event.PartAck|event.PartPos) {
		w.acknowledge(a, e, u, jumped)
	}
}

// declaresJump takes a teleport or a change of parent, and reports whether there was one.
func (w *World) declaresJump(a *arrival, e *entity, u *event.Update) bool {
	jumped := false
	if u.Set.Has(event.PartTeleport) && u.Teleport != e.teleports {
		e.teleports, jumped = u.Teleport, true
	}
	if u.Set.Has(event.PartParent) {
		frame := u.Parent
		if e.owner = ""; u.InWorld {
			frame, e.owner = "", u.Parent
		}
		if frame != e.parent {
			w.reparent(a.Packet, e, frame)
			jumped = true
		}
	}
	e.jumped = e.jumped || jumped
	return jumped
}

func (w *World) acknowledge(a *arrival, e *entity, u *event.Update, jumped bool) {
	if u.Set.Has(event.PartAck) {
		e.ack, e.acked = u.Ack, true
	}
	switch {
	case jumped && e.acked:
		w.owner.Teleported(a.Packet, e.ack, e.Pos)
	case e.acked:
		w.owner.Ack(a.Packet, e.id, e.ack, e.Pos, w.ledger)
	}
}

// move takes a new state of motion.
func (w *World) move(a *arrival, e *entity, u *event.Update, jumped bool) {
	before, facing, elapsed := e.Pos, e.Rot, max(0, a.stamp-e.stamp)
	afresh := e.fresh || jumped
	if w.set.eases() {
		e.ease = ease{w.set.eased(e, a.At), a.At}
	}
	if e.isBody && !afresh {
		e.State = e.body.Reckon(elapsed)
	}
	e.merge(u)
	if e.placed = e.placed || u.Set.Has(event.PartPos); !e.placed {
		return
	}

	distance := model.Distance(&e.Pos, &before)
	switch {
	case afresh:
		e.track.Jump(e.Pos, a.Packet)
		e.ease.from, e.speed, e.motion = e.Pose, 0, motion{at: a.stamp}
	case u.Set.Has(event.PartPos) || e.isBody:
		w.confirmMotion(e, distance, elapsed)
		if elapsed > 0 {
			e.speed = distance / elapsed
		}
		w.noteChange(a, e, changeOf(distance, facing, e.Rot))
		e.track.Add(e.Pos, a.Packet, cmp.Or(elapsed*a.perSecond, 1), w.step)
	default:
		w.noteChange(a, e, changeOf(0, facing, e.Rot))
		return
	}
	if e.isBody || u.Set.Has(event.PartVel) {
		e.track.Steer(e.Vel.Mul(w.step.Seconds()), a.At)
	}
	e.stamp, e.mentioned, e.fresh = a.stamp, w.stream.count, false

	switch {
	case e.isBody && afresh:
		e.body.Reset(a.At, e.State)
	case e.isBody:
		w.correctBody(a, e, elapsed)
	case !afresh && !w.predicted(e) && w.set.smoothing != unsmoothed && distance > w.set.snapDistance:
		w.snapPast(a, e, before)
	}
}

// changeOf is the distance moved, or failing that the angle turned.
func changeOf(distance float64, from, to event.Quat) float64 {
	if distance > 0 || from == to {
		return distance
	}
	return model.Arc(from, to).Len()
}

func (w *World) correctBody(a *arrival, e *entity, elapsed float64) {
	outcome := e.body.Update(a.At, elapsed, e.State, &w.set.body)
	if w.predicted(e) {
		return
	}
	if !outcome.HardSnap {
		w.ledger.Smoothness.BodyError += outcome.Error
		w.ledger.Smoothness.BodyUpdates++
	}
	if outcome.Corrected || outcome.HardSnap {
		w.ledger.Counters.Corrections++
	}
	if outcome.HardSnap {
		w.snapBody(a, e, outcome)
	}
}
