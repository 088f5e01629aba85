package vanilla

import (
	"iter"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// This file holds what the rules on riders and leftovers share.

// nearViewer is the distance, in blocks, within which no usual tracking range removes an entity.
const nearViewer = 30

// seatedBy yields the riders that a passenger list has just seated.
func seatedBy(w *env, p *event.Packet, list *event.Passengers) iter.Seq[*client.Entity] {
	return func(yield func(*client.Entity) bool) {
		for _, id := range list.Riders {
			if e := w.ByID(id); e != nil && e.MountPacket == p.Number && !yield(e) {
				return
			}
		}
	}
}

// onShow is false for an entity that is known to draw nothing.
func onShow(e *client.Entity) bool {
	if d := e.Display; d != nil {
		return d.Values.ViewRange > 0 && d.Values.Scale != (event.Vec{})
	}
	return e.Kind.Name != "interaction" && e.Kind.Name != "marker"
}

// mayBeOutOfRange reports whether a server's tracking range could end at pos.
func mayBeOutOfRange(w *env, pos event.Vec) bool {
	return w.Self != nil && w.Self.Placed && w.Self.Pose.Pos.Sub(pos).Len() > nearViewer
}

// raiseAs is [model.Ledger.Raise] for a sighting that is a warning if it is sure, and otherwise info.
// A sure sighting outranks all others. The sighting that describes the finding also gives it its entity.
func raiseAs(w *env, sure bool, s model.Sighting) *model.Finding {
	const aboveAnySize = 1e9
	severity := rule.Info
	if sure {
		severity, s.Size = rule.Warning, s.Size+aboveAnySize
	}
	f := w.ledger.Raise(s)
	if f != nil {
		f.Severity, f.Entity = severity, s.Entity
	}
	return f
}

// vehicleRemoval is the removal of the vehicle that a decoration rode.
type vehicleRemoval struct {
	packet  int
	at      time.Duration
	vehicle int32
	// from is the last position that the rider had been sent.
	from event.Vec
}

// strandedRiders remembers the decorations whose vehicle was removed. A rule embeds it, and so has its hooks.
type strandedRiders struct{ removals slot.Table[vehicleRemoval] }

func (s *strandedRiders) onDespawn(_ *env, p *event.Packet, vehicle *client.Entity) {
	for _, e := range vehicle.Riders {
		if e.IsDecoration() {
			*s.removals.Of(e.Slot) = vehicleRemoval{p.Number, p.At, vehicle.ID, e.Track.Pos}
		}
	}
}

func (s *strandedRiders) onSeated(w *env, p *event.Packet, list *event.Passengers) {
	for e := range seatedBy(w, p, list) {
		s.removals.Delete(e.Slot)
	}
}

// stranded returns the removal of e's vehicle, or nil if e has been moved or seated since.
func (s *strandedRiders) stranded(e *client.Entity) *vehicleRemoval {
	r := s.removals.Find(e.Slot)
	if r == nil || e.Track.Pos != r.from {
		return nil
	}
	// An armour stand may be a real one, which the server has just put down.
	if e.Display == nil && e.Track.At > e.Born && e.Track.At >= r.at {
		return nil
	}
	return r
}

func (s *strandedRiders) onForget(*env) { s.removals.Clear() }

func (s *strandedRiders) copy() strandedRiders { return strandedRiders{s.removals.Clone()} }
