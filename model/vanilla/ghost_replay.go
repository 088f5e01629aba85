package vanilla

import (
	"fmt"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// checkReplay looks for timing that came with nothing to time, and so rewinds the last blend.
func (w *World) checkReplay(e *entity, u *update) {
	d := e.display
	if u.set.Has(blendFields) || u.after >= u.before {
		return
	}
	back := d.blend.span(u.after, u.before)
	if !(back > visibleChange) {
		return
	}
	w.ledger.Counters.Ghosts++
	v, packet, cause := mainVariant, d.packets.Delay, "start_interpolation"
	if !u.set.Has(event.FieldStartDelay) {
		v, packet, cause = secondVariant, d.packets.Duration, "a longer interpolation_duration"
	}
	f := w.raiseAt(e, v, model.Sighting{Rule: rule.GhostReplay, At: u.at, Size: back, Packets: [3]int{u.old.packet, packet}})
	if f != nil {
		f.Message = fmt.Sprintf("%s jumps %.2f back and plays its last blend of %d ticks again: %s came with no new transform", e.title(), back, d.blend.duration, cause)
		f.Numbers = []model.Figure{{Name: "jump", Value: back}, {Name: "duration_ticks", Value: float64(d.blend.duration)}}
	}
}
