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

// stepStutter finds a step queue that runs empty in mid-walk.
type stepStutter struct{ last slot.Table[queuedStep] }

// queuedStep is the last step that an entity's queue got.
type queuedStep struct {
	at      time.Duration
	packet  int
	visible bool
}

func (r *stepStutter) clone() detector { return &stepStutter{r.last.Clone()} }

func (r *stepStutter) onForget(*env) { r.last.Clear() }

func (r *stepStutter) onAim(w *env, p *event.Packet, e *client.Entity, aim *client.Aim) {
	if e.Queue == nil || !pacesPosition(e, aim) {
		return
	}
	latest := r.last.Of(e.Slot)
	last := *latest
	*latest = queuedStep{p.At, p.Number, aim.To.Pos.Sub(e.Track.Pos).Len() >= visibleStep}
	ticks, frozen := coverOf(w, e, aim), int(w.Clock.Count-e.Queue.Emptied)
	// After a real stop the queue has been empty for longer than the new step lasts.
	ranEmpty := e.Queue.Empty() && frozen >= 1 && frozen < ticks
	walks := last.visible && latest.visible
	// A slow server starves any client, and so does a longer lag.
	excused := w.Clock.Frozen || w.server.slow || w.ledger.Link.Explains(last.at, p.At, time.Duration(frozen)*w.Clock.Length)
	if !ranEmpty || !walks || excused {
		return
	}
	w.ledger.Counters.Starved += frozen
	w.ledger.Counters.StarvedMoving += frozen
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.StepStutter, Entity: e.Key, At: p.At, Size: float64(frozen), Packets: [3]int{last.packet, p.Number},
	})
	if f != nil {
		f.Message = fmt.Sprintf("%s stood still for %d tick(s) in mid-walk: its %d-tick step came %d ms after the one before",
			e.Title(), frozen, ticks, (p.At - last.at).Milliseconds())
		f.Numbers = []model.Figure{{Name: "frozen_ticks", Value: float64(frozen)}, {Name: "step_ticks", Value: float64(ticks)}}
	}
}
