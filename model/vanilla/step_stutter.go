package vanilla

import (
	"fmt"
	"time"

	"ticktap/internal/helper/prose"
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
	// stood is the ticks for which the queue was empty before it, if that may have been a real stop.
	stood int
}

func (r *stepStutter) clone() detector { return &stepStutter{r.last.Clone()} }

func (r *stepStutter) onForget(*env) { r.last.Clear() }

func (r *stepStutter) onSpecialAim(w *env, p *event.Packet, e *client.Entity, aim *client.Aim) {
	if e.Queue == nil || !pacesPosition(e, aim) {
		return
	}
	latest := r.last.Of(e.Slot)
	last := *latest
	*latest = queuedStep{at: p.At, packet: p.Number, visible: aim.To.Pos.Sub(e.Track.Pos).Len() >= visibleStep}
	ticks, frozen := coverOf(w, e, aim), int(w.Clock.Count-e.Queue.Emptied)
	walks := last.visible && latest.visible
	// A slow server starves any client, and so does a longer lag. Other rules report those.
	excused := w.Clock.Frozen || w.server.slow || w.ledger.Link.Explains(last.at, p.At, w.after(0, frozen))
	ranEmpty := e.Queue.Empty() && frozen >= 1
	switch {
	case !walks || excused:
	case ranEmpty && frozen < ticks:
		stutter(w, p, e, &last, frozen, ticks)
	case ranEmpty && frozen < visibleFreeze:
		latest.stood = frozen // as long as a real stop; a longer freeze is starved
	case last.stood > 0 && w.Clock.Together(last.at, p.At):
		stutter(w, p, e, &last, last.stood, ticks)
	}
}

func stutter(w *env, p *event.Packet, e *client.Entity, last *queuedStep, frozen, ticks int) {
	w.ledger.Counters.Starved += frozen
	w.ledger.Counters.StarvedMoving += frozen
	f := w.raiseUntil(model.Sighting{
		Rule: rule.StepStutter, Entity: e.Key, At: w.after(p.At, -frozen), Size: float64(frozen), Packets: [3]int{last.packet, p.Number},
	}, p.At)
	if f != nil {
		cause := fmt.Sprintf("its %d-tick step came %d ms after the one before", ticks, (p.At - last.at).Milliseconds())
		if last.stood > 0 && w.Clock.Together(last.at, p.At) {
			cause = "two steps then came at once"
		}
		f.Message = fmt.Sprintf("%s stood still for %s in mid-walk: %s", e.Title(), prose.Count(frozen, "tick"), cause)
		f.Numbers = []model.Figure{{Name: "frozen_ticks", Value: float64(frozen)}, {Name: "step_ticks", Value: float64(ticks)}}
	}
}
