package snapshot

import (
	"fmt"
	"math"
	"time"

	"ticktap/model"
	"ticktap/model/rule"
)

// reportDrought raises the finding for a drought that has been judged.
func (w *World) reportDrought(v verdict, lingers bool) {
	d := &w.drought
	frozen := w.duration(d.dry - w.limits().extrapolate)
	if w.habits.Quiet {
		w.ledger.Counters.Starved += len(d.entities) * int(math.Ceil(frozen.Seconds()*w.rate))
	}
	s := model.Sighting{Rule: rule.Starved, Group: string(v), Entity: d.entities[0], Others: d.entities[1:], At: d.at, Packets: d.packets}
	if !lingers { // the stall itself describes the finding
		s.Size = d.dry + d.delay
	}
	f := w.ledger.Raise(s)
	if f == nil {
		return
	}
	enough := math.Ceil(w.duration(d.dry+d.delay).Seconds() * 1000)
	cause, fix := d.explain(v, w.duration(d.delay))
	if f.Blame = string(v); v == doubtful {
		f.Blame, f.Severity = string(byServer), rule.Info
	}
	flags := fmt.Sprintf("--set delay=%.0fms", enough)
	// A clock that follows arrivals is dragged back by the stall too.
	if samples := math.Ceil((enough/1000+max(0, d.late))/d.usual) + 2; samples > float64(w.set.capacity) {
		flags += fmt.Sprintf(" --set capacity=%.0f", min(samples, maxCapacity))
	}
	f.Message = fmt.Sprintf("motion froze for %d ms: %s. A delay of %.0f ms would have sufficed", frozen.Milliseconds(), cause, enough)
	f.Fix = fmt.Sprintf("%s Try it with %s.", fix, flags)
	f.Numbers = []model.Figure{
		{Name: "frozen_ms", Value: float64(frozen.Milliseconds())}, {Name: "sufficient_delay_ms", Value: enough},
		{Name: "arrival_gap_ms", Value: d.gap.arrivalGap * 1000}, {Name: "usual_gap_ms", Value: d.usual * 1000},
	}
}

func (d *drought) explain(v verdict, delay time.Duration) (cause, fix string) {
	gap, usual := d.gap.arrivalGap*1000, d.usual*1000
	const findStall = "Find what stalls the server's tick or its sending. A longer delay only hides it."
	switch v {
	case byNetwork:
		return fmt.Sprintf("the network held snapshots up, so that one came %.0f ms late and the next ones in a clump", d.late*1000),
			"Draw further behind on this link, or extrapolate for longer."
	case byServer:
		return fmt.Sprintf("the server took %.0f ms between two snapshots instead of %.0f, and never made it up", gap, usual), findStall
	case doubtful:
		return fmt.Sprintf("the server sent nothing for %.0f ms, so either it stalled or the only moving entity rested", gap),
			"Send empty snapshots while nothing moves, and the two can be told apart. " + findStall
	}
	return fmt.Sprintf("the delay setting of %d ms is too short for snapshots that come every %.0f ms", delay.Milliseconds(), usual),
		"Make the delay at least two snapshot intervals."
}

// overrun notes a moving entity whose buffer is too small to reach back to the render tick.
func (w *World) overrun(e *entity, at time.Duration, render float64) {
	behind := e.buffer.newest().tick - render
	needed := math.Ceil(behind/(e.buffer.newest().tick-e.buffer.at(0).tick)*float64(e.buffer.len()-1)) + 1
	f := w.ledger.Raise(model.Sighting{Rule: rule.Starved, Group: "capacity", Entity: e.id, At: at, Size: needed, Packets: [3]int{w.stream.packet}})
	if f != nil {
		f.Blame = "setting"
		f.Message = fmt.Sprintf("the capacity setting of %d samples doesn't reach back the %d ms that the client draws behind the newest",
			w.set.capacity, w.duration(behind).Milliseconds())
		f.Fix = fmt.Sprintf("Keep %.0f samples or more, or shorten the delay.", needed)
		f.Numbers = []model.Figure{{Name: "sufficient_capacity", Value: needed}}
	}
}
