package vanilla

import (
	"fmt"
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// rigRepeats is how many blends in a row make a mismatch a habit.
const rigRepeats = 3

// rigMismatch finds parts of one model that change together, but over different times.
type rigMismatch struct {
	parts slot.Table[rigPart]
	// started and rigs are scratch space for one tick.
	started []*client.Entity
	rigs    map[rigKey]rig
}

type rigPart struct {
	// mismatches counts the blends in a row with the fault. The last transform came at this time.
	mismatches int
	at         time.Duration
}

func (r *rigMismatch) clone() detector { return &rigMismatch{parts: r.parts.Clone()} }

func (r *rigMismatch) onForget(*env) { r.parts.Clear() }

func (r *rigMismatch) onDisplayData(_ *env, p *event.Packet, e *client.Entity, c *client.DataChange) {
	if c.Set.Has(client.TransformFields) {
		r.parts.Of(e.Slot).at = p.At
	}
}

func (r *rigMismatch) onDisplayUpdate(_ *env, e *client.Entity, u *update) {
	if u.whole && u.Blends(&e.Display.Blend) {
		r.started = append(r.started, e)
	}
}

// rigKey is what the parts of a model share: a vehicle, or else a position.
type rigKey struct {
	vehicle *client.Entity
	pos     event.Vec
}

// rig holds the parts with the shortest and the longest duration.
type rig struct{ shortest, longest *client.Entity }

func rigOf(e *client.Entity) rigKey {
	if e.Vehicle != nil {
		return rigKey{vehicle: e.Vehicle}
	}
	if !model.At(e.Track.Pos).Known {
		return rigKey{vehicle: e} // NaN is no key
	}
	return rigKey{pos: e.Track.Pos}
}

func blendTicks(e *client.Entity) int { return e.Display.Blend.Duration }

// onTick compares the blends that started in this tick.
func (r *rigMismatch) onTick(w *env) {
	parts := r.started
	if slices.ContainsFunc(parts, func(e *client.Entity) bool { return blendTicks(e) != blendTicks(parts[0]) }) {
		r.compareParts(w, parts)
	} else {
		for _, e := range parts {
			r.parts.Of(e.Slot).mismatches = 0
		}
	}
	clear(parts)
	r.started = parts[:0]
}

func (r *rigMismatch) compareParts(w *env, parts []*client.Entity) {
	if r.rigs == nil {
		r.rigs = map[rigKey]rig{}
	}
	rigs := r.rigs
	defer clear(rigs)
	for _, e := range parts {
		key := rigOf(e)
		switch whole, seen := rigs[key]; {
		case !seen:
			rigs[key] = rig{e, e}
		case blendTicks(e) < blendTicks(whole.shortest):
			rigs[key] = rig{e, whole.longest}
		case blendTicks(e) > blendTicks(whole.longest):
			rigs[key] = rig{whole.shortest, e}
		}
	}
	for _, e := range parts {
		if whole := rigs[rigOf(e)]; whole.shortest == whole.longest {
			r.parts.Of(e.Slot).mismatches = 0
		} else {
			r.parts.Of(e.Slot).mismatches++
		}
	}
	for _, e := range parts {
		if r.parts.Of(e.Slot).mismatches >= rigRepeats {
			r.raiseMismatch(w, e, rigs[rigOf(e)])
		}
	}
}

func (r *rigMismatch) raiseMismatch(w *env, e *client.Entity, whole rig) {
	short, long := whole.shortest.Display, whole.longest.Display
	// A part that also blends on its own in between has a beat of its own.
	if r.parts.Of(whole.shortest.Slot).mismatches < rigRepeats || r.parts.Of(whole.longest.Slot).mismatches < rigRepeats {
		return
	}
	f := w.raiseAt(e, mainVariant, model.Sighting{
		Rule: rule.RigMismatch, At: r.parts.Of(e.Slot).at, Size: float64(long.Blend.Duration - short.Blend.Duration),
		Packets: [3]int{short.Blend.Packet, long.Blend.Packet},
	})
	if f != nil {
		f.Message = fmt.Sprintf("%s blends over %d ticks and %s over %d, though they are in one place and change together",
			whole.shortest.Title(), short.Blend.Duration, whole.longest.Title(), long.Blend.Duration)
		f.Numbers = []model.Figure{{Name: "shortest_ticks", Value: float64(short.Blend.Duration)}, {Name: "longest_ticks", Value: float64(long.Blend.Duration)}}
	}
}
