package vanilla

import (
	"fmt"
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// dropTicks is how long a dropped rider has to be removed, remounted or placed.
const dropTicks = 3

// parentDropped finds a rider that comes off because a new passenger list forgot it.
type parentDropped struct{ drops []drop }

// drop is a decoration that a passenger list left out.
type drop struct {
	rider, vehicle int32
	at             time.Duration
	tick           int64
	// mounted and dropped are the two lists.
	mounted, dropped int
	// updates is the rider's count of positions when it was dropped.
	updates int
}

func (r *parentDropped) clone() detector { return &parentDropped{slices.Clone(r.drops)} }

func (r *parentDropped) onEmpty(*env) { r.drops = nil }

func (r *parentDropped) onForget(*env) { r.drops = nil }

// onEvent looks at a vehicle's riders just before a list replaces them.
func (r *parentDropped) onEvent(w *env, p *event.Packet, said event.Event) {
	list, ok := said.(*event.Passengers)
	if !ok || w.ByID(list.ID) == nil {
		return
	}
	vehicle := w.ByID(list.ID)
	for _, e := range vehicle.Riders {
		if e.IsDecoration() && !slices.Contains(list.Riders, e.ID) {
			r.drops = append(r.drops, drop{e.ID, vehicle.ID, p.At, w.Clock.Count, e.MountPacket, p.Number, e.Track.Updates})
		}
	}
}

func (r *parentDropped) onTick(w *env) {
	r.drops = slices.DeleteFunc(r.drops, func(d drop) bool {
		rider, vehicle := w.ByID(d.rider), w.ByID(d.vehicle)
		if rider == nil || vehicle == nil {
			return true
		}
		// A server that knows of the dismount sends the rider's position at once.
		if rider.Vehicle != nil || rider.Track.Updates != d.updates {
			return true
		}
		if w.Clock.Count-d.tick < dropTicks {
			return false
		}
		f := w.ledger.Raise(model.Sighting{
			Rule: rule.ParentDropped, Group: vehicle.Kind.Name, Entity: rider.Key, At: d.at, Packets: [3]int{d.mounted, d.dropped},
		})
		if f != nil {
			f.Message = fmt.Sprintf("%s came off %s: a new passenger list left it out", rider.Title(), vehicle.Title())
		}
		return true
	})
}
