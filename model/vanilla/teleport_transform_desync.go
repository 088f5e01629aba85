package vanilla

import (
	"fmt"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// checkDesync looks for a translation that lands at this tick, after a move that landed on arrival.
func (w *World) checkDesync(e *entity, u *update) {
	d := e.display
	m := &d.move
	if w.is.displays != displaySnapsOnArrival || d.blend.duration > 0 || !u.changed.Has(event.FieldTranslation) ||
		m.jumpTick != w.clock.count-1 || !d.knows(event.FieldTeleportDuration) {
		return
	}
	look, _ := w.facing(d.blend.billboard, e.pose.Look)
	shift := orient(d.blend.to.Translation.Sub(u.old.to.Translation), look)
	moved := m.jump.Len()
	if !(moved > visibleChange && shift.Len() > visibleChange) {
		return
	}
	w.ledger.Counters.Ghosts++
	f := w.raiseAt(e, mainVariant, model.Sighting{
		Rule: rule.TeleportTransformDesync, At: u.at, Size: moved, Packets: [3]int{m.jumpPacket, d.packets.Translation},
	})
	if f == nil {
		return
	}
	f.Message = fmt.Sprintf("%s moves %.2f blocks on arrival, but its translation changes by %.2f only at the next tick", e.title(), moved, shift.Len())
	if m.jump.Add(shift).Len() < moved/10 {
		f.Message += ": the two were meant to cancel"
	}
	f.Numbers = []model.Figure{{Name: "distance", Value: moved}, {Name: "translation", Value: shift.Len()}}
}
