package vanilla

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// orphanAfter leaves a plugin time to notice that the vehicle has gone.
const orphanAfter = 2 * time.Second

// bereavement is the removal of a display's vehicle. It lasts until the display moves or is remounted.
type bereavement struct {
	// packet is the removal, or 0.
	packet  int
	at      time.Duration
	vehicle int32
	counted bool
}

func (w *World) bereave(p *event.Packet, vehicle *entity) {
	for _, e := range vehicle.riders {
		if e.class == display {
			e.bereaved = bereavement{packet: p.Number, at: p.At, vehicle: vehicle.id}
			w.addWishes(wish{rider: e.id, vehicle: vehicle.id, packet: p.Number, since: w.clock.count, bereft: true})
		}
	}
}

// checkOrphan looks at data for a display.
func (w *World) checkOrphan(p *event.Packet, e *entity) {
	b := &e.bereaved
	since := p.At - b.at
	if b.packet == 0 || since < orphanAfter {
		return
	}
	if !b.counted {
		b.counted = true
		w.ledger.Counters.Ghosts++
	}
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.Orphan, Entity: e.key, At: p.At, Size: since.Truncate(time.Second).Seconds(), Packets: [3]int{b.packet, p.Number},
	})
	if f != nil {
		f.Message = fmt.Sprintf("%s still gets data %.0f s after its vehicle %d was removed", e.title(), since.Truncate(time.Second).Seconds(), b.vehicle)
		f.Numbers = []model.Figure{{Name: "orphaned_ms", Value: float64(since.Milliseconds())}}
	}
}
