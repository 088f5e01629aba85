package vanilla

import (
	"fmt"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// ghostRetimed finds a longer duration that the client applied to the blend before.
type ghostRetimed struct{}

func (r *ghostRetimed) clone() detector { return r }

// retiming returns the progress to which an update puts the old blend back, and how far that is, if it shows.
func retiming(w *env, e *client.Entity, u *update) (progress, back float64, shows bool) {
	duration := e.Display.Blend.Duration
	replays := u.Set.Has(event.FieldStartDelay) && !u.Set.Has(w.Is.BlendStarters())
	if !w.Is.LiveDuration || duration <= max(u.Old.Duration, 0) || replays {
		return 0, 0, false
	}
	progress = client.ProgressOf(float64(u.Elapsed), duration)
	back = u.Old.Span(progress, u.Before)
	return progress, back, back > visibleChange
}

// retimedFar reports whether an update is a warning of this rule. A frame's worth of going back is only info.
func retimedFar(w *env, e *client.Entity, u *update) bool {
	_, _, shows := retiming(w, e, u)
	return shows && e.Display.Blend.Duration > shortFrame
}

func (*ghostRetimed) onDisplayUpdate(w *env, e *client.Entity, u *update) {
	retimed, back, shows := retiming(w, e, u)
	if !u.whole || !shows {
		return
	}
	d := e.Display
	duration := d.Blend.Duration
	far := duration > shortFrame
	if far {
		w.ledger.Counters.Ghosts++
	}
	f := w.raiseRated(e, mainVariant, model.Sighting{Rule: rule.GhostRetimed, At: u.At, Size: back, Packets: [3]int{u.Old.Packet, d.Packets.Duration}}, far)
	if f != nil {
		f.Message = fmt.Sprintf("%s jumps %.2f back: its duration went from %d to %d only %s after a blend began, which puts that blend back at %.0f%%",
			e.Title(), back, u.Old.Duration, duration, prose.Count(u.Elapsed, "tick"), 100*retimed)
		f.Numbers = []model.Figure{
			{Name: "jump", Value: back}, {Name: "old_duration_ticks", Value: float64(u.Old.Duration)},
			{Name: "duration_ticks", Value: float64(duration)}, {Name: "elapsed_ticks", Value: float64(u.Elapsed)},
		}
	}
}
