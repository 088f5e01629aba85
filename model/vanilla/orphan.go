package vanilla

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// orphanAfter leaves a plugin time to notice that the vehicle has gone.
const orphanAfter = 2 * time.Second

// orphan finds a display that is still in use after its vehicle has gone.
type orphan struct {
	strandedDisplays
	// counted has the last removal for which each display was counted as a ghost.
	counted slot.Table[int]
}

func (r *orphan) clone() detector { return &orphan{r.copy(), r.counted.Clone()} }

func (r *orphan) onDisplayData(w *env, p *event.Packet, e *client.Entity, _ *client.DataChange) {
	b := r.removals.Find(e.Slot)
	if b == nil || p.At-b.at < orphanAfter {
		return
	}
	since := p.At - b.at
	if counted := r.counted.Of(e.Slot); *counted != b.packet {
		*counted = b.packet
		w.ledger.Counters.Ghosts++
	}
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.Orphan, Entity: e.Key, At: p.At, Size: since.Truncate(time.Second).Seconds(), Packets: [3]int{b.packet, p.Number},
	})
	if f != nil {
		f.Message = fmt.Sprintf("%s still gets data %.0f s after its vehicle %d was removed", e.Title(), since.Truncate(time.Second).Seconds(), b.vehicle)
		f.Numbers = []model.Figure{{Name: "orphaned_ms", Value: float64(since.Milliseconds())}}
	}
}
