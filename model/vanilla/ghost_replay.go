package vanilla

import (
	"fmt"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// ghostReplay finds timing that came with nothing to time, and so rewinds the last blend.
type ghostReplay struct{}

func (r *ghostReplay) clone() detector { return r }

func (*ghostReplay) onDisplayUpdate(w *env, e *client.Entity, u *update) {
	d := e.Display
	if !u.whole || u.Set.Has(w.Is.BlendStarters()) || u.After >= u.Before {
		return
	}
	back := d.Blend.Span(u.After, u.Before)
	if retimedFar(w, e, u) || !(back > visibleChange) {
		return
	}
	w.ledger.Counters.Ghosts++
	v, packet, cause := mainVariant, d.Packets.Delay, "start_interpolation"
	if !u.Set.Has(event.FieldStartDelay) {
		v, packet, cause = secondVariant, d.Packets.Duration, "a longer interpolation_duration"
	}
	f := w.raiseAt(e, v, model.Sighting{Rule: rule.GhostReplay, At: u.At, Size: back, Packets: [3]int{u.Old.Packet, packet}})
	if f != nil {
		f.Message = fmt.Sprintf("%s jumps %.2f back and plays its last blend of %s again: %s came with no new transform", e.Title(), back, prose.Count(d.Blend.Duration, "tick"), cause)
		f.Numbers = []model.Figure{{Name: "jump", Value: back}, {Name: "duration_ticks", Value: float64(d.Blend.Duration)}}
	}
}
