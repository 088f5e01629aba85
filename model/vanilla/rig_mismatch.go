package vanilla

import (
	"fmt"
	"slices"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// rigRepeats is how many blends in a row make a mismatch a habit.
const rigRepeats = 3

// rigKey is what the parts of a model share: a vehicle, or else a position.
type rigKey struct {
	vehicle *entity
	pos     event.Vec
}

// rig holds the parts with the shortest and the longest duration.
type rig struct{ shortest, longest *entity }

func rigOf(e *entity) rigKey {
	if e.vehicle != nil {
		return rigKey{vehicle: e.vehicle}
	}
	if !model.At(e.track.Pos).Known {
		return rigKey{vehicle: e} // NaN is no key
	}
	return rigKey{pos: e.track.Pos}
}

func blendTicks(e *entity) int { return e.display.blend.duration }

// checkRigs compares the blends that started in this tick.
func (w *World) checkRigs() {
	watch := &w.displays
	parts := watch.started
	if slices.ContainsFunc(parts, func(e *entity) bool { return blendTicks(e) != blendTicks(parts[0]) }) {
		w.compareParts(parts)
	} else {
		for _, e := range parts {
			e.display.mismatches = 0
		}
	}
	clear(parts)
	watch.started = parts[:0]
}

func (w *World) compareParts(parts []*entity) {
	if w.displays.rigs == nil {
		w.displays.rigs = map[rigKey]rig{}
	}
	rigs := w.displays.rigs
	defer clear(rigs)
	for _, e := range parts {
		key := rigOf(e)
		switch r, seen := rigs[key]; {
		case !seen:
			rigs[key] = rig{e, e}
		case blendTicks(e) < blendTicks(r.shortest):
			rigs[key] = rig{e, r.longest}
		case blendTicks(e) > blendTicks(r.longest):
			rigs[key] = rig{r.shortest, e}
		}
	}
	for _, e := range parts {
		if r := rigs[rigOf(e)]; r.shortest == r.longest {
			e.display.mismatches = 0
		} else {
			e.display.mismatches++
		}
	}
	for _, e := range parts {
		if e.display.mismatches >= rigRepeats {
			w.raiseMismatch(e, rigs[rigOf(e)])
		}
	}
}

func (w *World) raiseMismatch(e *entity, r rig) {
	short, long := r.shortest.display, r.longest.display
	// A part that also blends on its own in between has a beat of its own.
	if short.mismatches < rigRepeats || long.mismatches < rigRepeats {
		return
	}
	f := w.raiseAt(e, mainVariant, model.Sighting{
		Rule: rule.RigMismatch, At: e.display.stream.at, Size: float64(long.blend.duration - short.blend.duration),
		Packets: [3]int{short.blend.packet, long.blend.packet},
	})
	if f != nil {
		f.Message = fmt.Sprintf("%s blends over %d ticks and %s over %d, though they are in one place and change together",
			r.shortest.title(), short.blend.duration, r.longest.title(), long.blend.duration)
		f.Numbers = []model.Figure{{Name: "shortest_ticks", Value: float64(short.blend.duration)}, {Name: "longest_ticks", Value: float64(long.blend.duration)}}
	}
}
