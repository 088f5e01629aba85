package snapshot

import (
	"fmt"
	"math"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// autoDriftLimit stands in for a delay that adapts, and can be as short as one tick.
const autoDriftLimit = 100 * time.Millisecond

// drift compares the floor of arrival minus stamp with where it settled at first.
type drift struct {
	began time.Duration
	// start is the first floor, and mark the one last reported.
	start, mark float64
}

func (w *World) watchDrift(p *event.Packet) {
	d, floor := &w.drift, w.clock.floor.least
	if w.habits.Guessed && w.stream.unit == event.Ticks {
		return // the tick rate is the guess's own, so any drift may be its error
	}
	if w.stream.count == 1 {
		d.began = p.At
	}
	// A floor needs its whole window before it means anything.
	if p.At-d.began < floorSeconds*time.Second {
		d.start, d.mark = floor, floor
		return
	}
	limit := w.duration(w.delayTicks())
	if w.set.autoDelay || w.set.smoothing != buffered || limit == 0 {
		limit = max(limit, autoDriftLimit)
	}
	// One late snapshot after a long silence is all that its window holds.
	if math.Abs(floor-d.mark) <= limit.Seconds() || w.clock.floor.filled < floorSeconds {
		return
	}
	d.mark = floor
	moved, over := (floor-d.start)*1000, (p.At - d.began).Seconds()
	f := w.ledger.Raise(model.Sighting{Rule: rule.ClockDrift, At: p.At, Size: math.Abs(moved), Packets: [3]int{p.Number}})
	if f == nil {
		return
	}
	way := "later"
	if moved < 0 {
		way = "earlier"
	}
	f.Message = fmt.Sprintf("after %.0f s, snapshots arrive %.0f ms %s against their stamps than at first, which is more than the %d ms allowed",
		over, math.Abs(moved), way, limit.Milliseconds())
	f.Numbers = []model.Figure{{Name: "drift_ms", Value: moved}, {Name: "over_s", Value: over}}
}
