package vanilla

import (
	"fmt"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// checkStepStutter looks at a step queue just before it gets a step of the given ticks.
func (w *World) checkStepStutter(p *event.Packet, e *entity, ticks int, step event.Vec) {
	last := &e.paces[positions]
	frozen := int(w.clock.count - e.queue.emptied)
	// After a real stop the queue has been empty for longer than the new step lasts. A slow server starves any client.
	if len(e.queue.steps) > 0 || frozen < 1 || frozen >= ticks || e.vehicle != nil || w.clock.frozen || w.server.slow ||
		last.step.Len() < visibleStep || step.Len() < visibleStep {
		return
	}
	w.ledger.Counters.Starved += frozen
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.StepStutter, Entity: e.key, At: p.At, Size: float64(frozen), Packets: [3]int{last.packet, p.Number},
	})
	if f != nil {
		f.Message = fmt.Sprintf("%s stood still for %d tick(s) in mid-walk: its %d-tick step came %d ms after the one before",
			e.title(), frozen, ticks, (p.At - last.at).Milliseconds())
		f.Numbers = []model.Figure{{Name: "frozen_ticks", Value: float64(frozen)}, {Name: "step_ticks", Value: float64(ticks)}}
	}
}
