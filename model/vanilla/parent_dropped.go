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

func (e *entity) isDecoration() bool { return e.class == display || e.kind.Name == "armor_stand" }

// noteDrops looks at a vehicle's riders just before a list replaces them.
func (w *World) noteDrops(p *event.Packet, vehicle *entity, riders []int32) {
	for _, e := range vehicle.riders {
		if e.isDecoration() && !slices.Contains(riders, e.id) {
			w.drops = append(w.drops, drop{e.id, vehicle.id, p.At, w.clock.count, e.mountPacket, p.Number, e.track.Updates})
		}
	}
}

func (w *World) tickDrops() {
	w.drops = slices.DeleteFunc(w.drops, func(d drop) bool {
		rider, vehicle := w.byID[d.rider], w.byID[d.vehicle]
		// A server that knows of the dismount sends the rider's position at once.
		if rider == nil || vehicle == nil || rider.vehicle != nil || rider.track.Updates != d.updates {
			return true
		}
		if w.clock.count-d.tick < dropTicks {
			return false
		}
		f := w.ledger.Raise(model.Sighting{
			Rule: rule.ParentDropped, Group: vehicle.kind.Name, Entity: rider.key, At: d.at, Packets: [3]int{d.mounted, d.dropped},
		})
		if f != nil {
			f.Message = fmt.Sprintf("%s came off %s: a new passenger list left it out", rider.title(), vehicle.title())
		}
		return true
	})
}
