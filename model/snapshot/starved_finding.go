package snapshot

import (
	"fmt"
	"math"
	"time"

	"ticktap/model"
	"ticktap/model/rule"
)

// countDrought counts the ticks that could not be told from a rest at the time, and returns the length of the freeze.
func (w *World) countDrought() time.Duration {
	d := &w.drought
	frozen := w.duration(d.dry - w.limits().extrapolate)
	if w.habits.Quiet {
		w.ledger.Counters.Starved += len(d.entities) * int(math.Ceil(frozen.Seconds()*w.rate))
	}
	w.ledger.Smoothness.Moving += d.moving
	w.ledger.Smoothness.Frozen += d.frozen
	return frozen
}

// prolong adds a drought to the finding of the stall that it still comes from.
func (w *World) prolong(v verdict) {
	w.countDrought()
	if f := w.ledger.Amend(rule.Starved, string(v)); f != nil {
		f.Until = max(f.Until, w.drought.at)
	}
}

// reportDrought raises the finding for a drought that has been judged.
func (w *World) reportDrought(v verdict) {
	d, frozen := &w.drought, w.countDrought()
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.Starved, Group: string(v), Entity: d.entities[0], Others: d.entities[1:], At: d.at, Size: d.dry + d.delay, Packets: d.packets,
	})
	if f == nil {
		return
	}
	enough := math.Ceil(w.duration(d.dry+d.delay).Seconds() * 1000)
	cause, fix := d.explain(v, w.duration(d.delay))
	switch v {
	case doubtful:
		f.Blame, f.Severity = string(byServer), rule.Info
	case untold:
	default:
		f.Blame = string(v)
	}
	flags := fmt.Sprintf("--set delay=%.0fms", enough)
	if samples := w.capacityFor(enough/1000, d.usual); samples > 0 {
		flags += fmt.Sprintf(" --set capacity=%d", samples)
	}
	f.Message = fmt.Sprintf("motion froze for %d ms: %s. A delay of %.0f ms would have sufficed", frozen.Milliseconds(), cause, enough)
	f.Fix = fmt.Sprintf("%s Try it with %s.", fix, flags)
	f.Numbers = []model.Figure{
		{Name: "frozen_ms", Value: float64(frozen.Milliseconds())}, {Name: "sufficient_delay_ms", Value: enough},
		{Name: "arrival_gap_ms", Value: d.gap.arrivalGap * 1000}, {Name: "usual_gap_ms", Value: d.usual * 1000},
	}
}

// CapacityFor returns the samples that a buffer needs for a delay, or 0 if the client's has enough.
func (w *World) CapacityFor(delay time.Duration) int {
	return w.capacityFor(delay.Seconds(), max(clumpGap, w.stream.gaps.median()))
}

func (w *World) capacityFor(delay, gap float64) int {
	// A clock that follows arrivals is dragged back by a stall as long as the delay.
	samples := int(min(math.Ceil(2*delay/gap*w.stream.perBurst())+2, maxCapacity))
	if samples <= w.set.capacity {
		return 0
	}
	return samples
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
	case untold:
		return fmt.Sprintf("a snapshot came %.0f ms late, and too little follows to tell the server from the network", d.late*1000), "Record for longer to see who is to blame."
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
	// A clump leaves the buffer's own samples closer than they usually are.
	spacing := (e.buffer.newest().tick - e.buffer.at(0).tick) / float64(e.buffer.len()-1)
	needed := max(math.Ceil(behind/max(spacing, w.stream.gaps.median()*w.rate/w.stream.perBurst()))+1, float64(w.set.capacity+1))
	f := w.ledger.Raise(model.Sighting{Rule: rule.Starved, Group: "capacity", Entity: e.id, At: at, Size: needed, Packets: [3]int{w.stream.packet}})
	if f != nil {
		f.Blame = "setting"
		f.Message = fmt.Sprintf("the capacity setting of %d samples doesn't reach back the %d ms that the client draws behind the newest",
			w.set.capacity, w.duration(behind).Milliseconds())
		f.Fix = fmt.Sprintf("Keep %.0f samples or more, or shorten the delay.", needed)
		f.Numbers = []model.Figure{{Name: "sufficient_capacity", Value: needed}}
	}
}
