package vanilla

import (
	"fmt"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// checkBlendRestart looks for a running blend that is started again towards the same pose.
func (w *World) checkBlendRestart(e *entity, u *update) {
	d := e.display
	b := &d.blend
	if !u.set.Has(event.FieldStartDelay) || !u.set.Has(transformFields) {
		return
	}
	if b.to != u.old.to || u.before >= 1 || u.old.heldUp || b.duration <= 0 {
		d.restarts = 0
		return
	}
	left, takes := int(int64(u.old.duration)-u.elapsed), int(d.values.delay)+b.duration
	way := u.old.span(u.before, 1)
	// Jitter alone can bring a repeat one tick early, once.
	if d.restarts++; takes <= left || left == 1 && d.restarts == 1 || !(way > visibleStep) {
		return
	}
	f := w.raiseAt(e, mainVariant, model.Sighting{Rule: rule.BlendRestarted, At: u.at, Size: float64(takes - left), Packets: [3]int{u.old.packet, u.starter}})
	if f != nil {
		f.Message = fmt.Sprintf("%s got the same transform again in mid-blend, so the last %.2f takes %d ticks instead of %d", e.title(), way, takes, left)
		f.Numbers = restartNumbers(way, left, takes)
		f.Fix = "Set transformation and start_interpolation (Display#setTransformation, #setInterpolationDelay) only when the target changes."
	}
}

func restartNumbers(way float64, left, takes int) []model.Figure {
	return []model.Figure{{Name: "distance", Value: way}, {Name: "left_ticks", Value: float64(left)}, {Name: "duration_ticks", Value: float64(takes)}}
}

// checkGlideRestart looks at a move to where the display is already going.
func (w *World) checkGlideRestart(p *event.Packet, e *entity, absolute bool) {
	m := &e.display.move
	left, takes := e.left, e.teleportDuration
	way := e.target.pos.Sub(e.pose.pos).Len()
	if w.is.skipsRepeats || left == 0 || takes <= left || !(way > visibleStep) || !e.display.knows(event.FieldTeleportDuration) {
		return
	}
	// The server's own tracker restates a position now and then, which hits a glide
	// at most once. Jitter can do the same to a repeat that was sent after the end.
	if m.restarts++; m.restarts == 1 && (!absolute || !m.absolute || left == 1) {
		return
	}
	f := w.raiseAt(e, secondVariant, model.Sighting{Rule: rule.BlendRestarted, At: p.At, Size: float64(takes - left), Packets: [3]int{m.packet, p.Number}})
	if f != nil {
		f.Message = fmt.Sprintf("%s got the same position again in mid-glide, so the last %.2f blocks take %d ticks instead of %d", e.title(), way, takes, left)
		f.Numbers = restartNumbers(way, left, takes)
		f.Fix = "Call Entity#teleport, or tp, only when the target changes."
	}
}

// lateGlide is a change of teleport_duration right after a move. Another move in the same tick clears it.
type lateGlide struct{ move, change int }

func (w *World) noteGlideChange(p *event.Packet, e *entity) {
	d := e.display
	m := &d.move
	m.glideAt = p.At
	// A move that had a duration of its own just before it is followed by the usual one being put back.
	if m.distance > visibleStep && w.together(m.at, p.At) && !m.prepared && d.exists && d.knows(event.FieldTeleportDuration) {
		d.batch.lateGlide = lateGlide{m.packet, p.Number}
	}
}

func (w *World) checkLateGlide(e *entity, late *lateGlide) {
	m := &e.display.move
	if late.move == 0 || m.glide == e.teleportDuration {
		return
	}
	f := w.raiseAt(e, thirdVariant, model.Sighting{Rule: rule.BlendRestarted, At: m.glideAt, Size: m.distance, Packets: [3]int{late.move, late.change}})
	if f != nil {
		f.Message = fmt.Sprintf("%s moves %.2f blocks in %d ticks instead of %d: teleport_duration came after the move", e.title(), m.distance, m.glide, e.teleportDuration)
		f.Numbers = []model.Figure{
			{Name: "distance", Value: m.distance}, {Name: "old_duration_ticks", Value: float64(m.glide)}, {Name: "duration_ticks", Value: float64(e.teleportDuration)},
		}
		f.Fix = "Set teleport_duration (Display#setTeleportDuration) a tick before Entity#teleport: within one tick the server sends the move first."
	}
}
