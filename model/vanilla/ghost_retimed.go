package vanilla

import (
	"fmt"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// checkRetimed looks for a longer duration that the client applied to the blend before, and reports whether it found one.
func (w *World) checkRetimed(e *entity, u *update) bool {
	d := e.display
	duration := d.blend.duration
	replays := u.set.Has(event.FieldStartDelay) && !u.set.Has(blendFields)
	if !w.is.liveDuration || duration <= max(u.old.duration, shortFrame) || replays {
		return false
	}
	retimed := progressOf(float64(u.elapsed), duration)
	back := u.old.span(retimed, u.before)
	if !(back > visibleChange) {
		return false
	}
	w.ledger.Counters.Ghosts++
	f := w.raiseAt(e, mainVariant, model.Sighting{Rule: rule.GhostRetimed, At: u.at, Size: back, Packets: [3]int{u.old.packet, d.packets.Duration}})
	if f != nil {
		f.Message = fmt.Sprintf("%s jumps %.2f back: its duration went from %d to %d only %d ticks after a blend began, which puts that blend back at %.0f%%",
			e.title(), back, u.old.duration, duration, u.elapsed, 100*retimed)
		f.Numbers = []model.Figure{
			{Name: "jump", Value: back}, {Name: "old_duration_ticks", Value: float64(u.old.duration)},
			{Name: "duration_ticks", Value: float64(duration)}, {Name: "elapsed_ticks", Value: float64(u.elapsed)},
		}
	}
	return true
}
