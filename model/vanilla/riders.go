package vanilla

import (
	"iter"
	"time"

	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/vanilla/internal/client"
)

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

// vehicleRemoval is the removal of the vehicle that a display rode.
type vehicleRemoval struct {
	packet  int
	at      time.Duration
	vehicle int32
}

// strandedDisplays remembers the displays whose vehicle was removed, until they are moved or seated again.
// A rule embeds it, and so has its hooks.
type strandedDisplays struct{ removals slot.Table[vehicleRemoval] }

func (s *strandedDisplays) onDespawn(_ *env, p *event.Packet, vehicle *client.Entity) {
	for _, e := range vehicle.Riders {
		if e.Display != nil {
			*s.removals.Of(e.Slot) = vehicleRemoval{p.Number, p.At, vehicle.ID}
		}
	}
}

func (s *strandedDisplays) onSeated(w *env, p *event.Packet, list *event.Passengers) {
	for e := range seatedBy(w, p, list) {
		s.removals.Delete(e.Slot)
	}
}

func (s *strandedDisplays) onDisplayMove(_ *env, _ *event.Packet, e *client.Entity, m displayMove) {
	if m.step != (event.Vec{}) {
		s.removals.Delete(e.Slot)
	}
}

func (s *strandedDisplays) onForget(*env) { s.removals.Clear() }

func (s *strandedDisplays) copy() strandedDisplays { return strandedDisplays{s.removals.Clone()} }
