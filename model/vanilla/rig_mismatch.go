package vanilla

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// rigRepeats is how many blends in a row make a mismatch a habit.
	rigRepeats = 3
	// Displays at positions of their own are a model if looseMajority nearby agree for each that doesn't.
	// More than maxLooseOdd that don't are another model, and would be slow to compare.
	looseMajority, maxLooseOdd = 4, 8
)

// rigMismatch finds parts of one model that change together, but over different times.
type rigMismatch struct {
	parts slot.Table[[channels]rigPart]
	// changes are those since the last tick.
	changes [channels][]partChange
}

type rigPart struct {
	// mismatches counts the changes in a row with the fault. The last was taken in this tick.
	mismatches int
	tick       int64
}

// partChange is a blend, a glide or a snap of one display.
type partChange struct {
	part slot.Key
	rig  rigKey
	// since is the tick of its last change. A part with another has a beat of its own.
	since  int64
	ticks  int
	packet int
	at     time.Duration
}

// rigKey is what the parts of a model share: a vehicle, or else a position.
type rigKey struct {
	riding  bool
	vehicle int32
	pos     event.Vec
}

func rigOf(e *client.Entity) rigKey {
	if e.Vehicle != nil {
		return rigKey{riding: true, vehicle: e.Vehicle.ID}
	}
	if !model.At(e.Track.Pos).Known {
		return rigKey{vehicle: e.ID} // NaN is no key
	}
	return rigKey{pos: e.Track.Pos}
}

func (r *rigMismatch) clone() detector {
	c := &rigMismatch{parts: r.parts.Clone()}
	for on, changes := range r.changes {
		c.changes[on] = slices.Clone(changes)
	}
	return c
}

func (r *rigMismatch) onForget(*env) { *r = rigMismatch{} }

func (r *rigMismatch) onDisplayUpdate(w *env, e *client.Entity, u *update) {
	b := &e.Display.Blend
	if !u.whole || !u.Set.Has(client.TransformFields) || b.To == u.Old.To {
		return
	}
	// A part that is switched on or off by its scale, or a label, is meant to snap.
	switched := b.To.Scale == event.Vec{} || u.Old.To.Scale == event.Vec{}
	snaps := b.Duration <= 0 && !switched && b.Billboard == event.BillboardFixed
	if snaps || u.Blends(b) {
		r.note(e, transforms, w.Clock.Count, partChange{ticks: max(0, b.Duration), packet: b.Packet, at: u.At})
	}
}

func (r *rigMismatch) onDisplayAim(w *env, p *event.Packet, e *client.Entity, aim *client.Aim) {
	to, from := aim.To, e.Destination()
	if e.Vehicle != nil {
		to.Pos = from.Pos
	}
	if !showsYaw(e) {
		to.Look = from.Look
	}
	if aim.Kind != client.Jump && e.Display.Knows(event.FieldTeleportDuration) && !samePose(to, from) {
		r.note(e, positions, w.Clock.Count+1, partChange{ticks: max(0, e.TeleportDuration), packet: p.Number, at: p.At})
	}
}

func (r *rigMismatch) note(e *client.Entity, on channel, tick int64, c partChange) {
	part := &r.parts.Of(e.Slot)[on]
	if part.tick == tick || !drawsSomething(e) {
		return
	}
	c.part, c.rig, c.since, part.tick = e.Slot, rigOf(e), part.tick, tick
	r.changes[on] = append(r.changes[on], c)
}

// onTick compares the changes that this tick took.
func (r *rigMismatch) onDecoratedTick(w *env) {
	for on := range channels {
		changes := r.changes[on]
		r.changes[on] = changes[:0]
		if !slices.ContainsFunc(changes, func(c partChange) bool { return c.ticks != changes[0].ticks }) {
			r.agree(on, changes)
			continue
		}
		loose := changes[:0]
		eachBeat(changes, compareBeats, func(parts []partChange) {
			if len(parts) == 1 && !parts[0].rig.riding {
				loose = append(loose, parts[0])
			} else {
				r.compareParts(w, on, parts)
			}
		})
		eachBeat(loose, func(a, b partChange) int { return cmp.Compare(a.since, b.since) }, func(parts []partChange) { r.compareLoose(w, on, parts) })
	}
}

// eachBeat sorts changes, and visits each run of those that compare as equal, in the order of their durations.
func eachBeat(changes []partChange, compare func(a, b partChange) int, visit func([]partChange)) {
	slices.SortStableFunc(changes, func(a, b partChange) int { return cmp.Or(compare(a, b), cmp.Compare(a.ticks, b.ticks)) })
	for len(changes) > 0 {
		n := 1
		for n < len(changes) && compare(changes[0], changes[n]) == 0 {
			n++
		}
		visit(changes[:n])
		changes = changes[n:]
	}
}

// compareBeats is 0 for parts of one model that also had their last change together.
func compareBeats(a, b partChange) int {
	if a.rig == b.rig {
		return cmp.Compare(a.since, b.since)
	}
	if a.rig.riding != b.rig.riding {
		if a.rig.riding {
			return 1
		}
		return -1
	}
	return cmp.Or(cmp.Compare(a.rig.vehicle, b.rig.vehicle), slices.Compare(a.rig.pos[:], b.rig.pos[:]))
}

func (r *rigMismatch) agree(on channel, parts []partChange) {
	for i := range parts {
		if part := r.parts.Find(parts[i].part); part != nil {
			part[on].mismatches = 0
		}
	}
}

// compareParts takes the changes of one model, in the order of their durations.
func (r *rigMismatch) compareParts(w *env, on channel, parts []partChange) {
	if parts[0].ticks == parts[len(parts)-1].ticks {
		r.agree(on, parts)
		return
	}
	usual := usualParts(parts, int(w.Clock.Count-parts[0].since))
	for _, c := range parts {
		e := w.BySlot(c.part)
		if e == nil {
			continue
		}
		part := &r.parts.Of(c.part)[on]
		// Parts that change together for the first time may do so by chance.
		if part.mismatches++; c.ticks != usual[0].ticks && c.since > 0 {
			raiseMismatch(w, e, on, c, usual, part.mismatches >= rigRepeats)
		}
	}
}

// compareLoose takes displays with one beat that each have a position of their own. Only numbers show that they are one model.
func (r *rigMismatch) compareLoose(w *env, on channel, parts []partChange) {
	usual := usualParts(parts, int(w.Clock.Count-parts[0].since))
	odd := len(parts) - len(usual)
	for i, c := range parts {
		e := w.BySlot(c.part)
		judged := e != nil && c.since > 0 && odd <= maxLooseOdd
		if !judged || c.ticks == usual[0].ticks || countNear(usual, c.rig.pos) < looseMajority*odd {
			r.agree(on, parts[i:i+1])
			continue
		}
		part := &r.parts.Of(c.part)[on]
		part.mismatches++
		raiseMismatch(w, e, on, c, usual, part.mismatches >= rigRepeats)
	}
}

func countNear(parts []partChange, pos event.Vec) (n int) {
	for i := range parts {
		if parts[i].rig.pos.Sub(pos).LenSqr() <= siteReach*siteReach {
			n++
		}
	}
	return n
}

// usualParts returns the most that share a duration. Of as many, it is those whose duration is nearest to the gap between changes.
func usualParts(parts []partChange, gap int) (usual []partChange) {
	for len(parts) > 0 {
		n := 1
		for n < len(parts) && parts[n].ticks == parts[0].ticks {
			n++
		}
		if n > len(usual) || n == len(usual) && abs(parts[0].ticks-gap) < abs(usual[0].ticks-gap) {
			usual = parts[:n]
		}
		parts = parts[n:]
	}
	return usual
}

func raiseMismatch(w *env, e *client.Entity, on channel, odd partChange, usual []partChange, habit bool) {
	v, setting := mainVariant, "interpolation_duration (Display#setInterpolationDuration)"
	if on == positions {
		v, setting = secondVariant, "teleport_duration (Display#setTeleportDuration)"
	}
	want := usual[0].ticks
	s := model.Sighting{Rule: rule.RigMismatch, At: odd.at, Size: float64(abs(odd.ticks - want)), Packets: [3]int{odd.packet, usual[0].packet}}
	f := w.raiseRated(e, v, s, habit)
	if f == nil {
		return
	}
	f.Message = fmt.Sprintf("%s %s, but the rest of its model %s, though they change together", e.Title(), timing(odd.ticks), timing(want))
	f.Numbers = []model.Figure{{Name: "shortest_ticks", Value: float64(min(odd.ticks, want))}, {Name: "longest_ticks", Value: float64(max(odd.ticks, want))}}
	f.Fix = fmt.Sprintf("Set its %s to %d, like the rest.", setting, want)
}

func timing(ticks int) string {
	if ticks == 0 {
		return "snaps"
	}
	return "takes " + prose.Count(ticks, "tick")
}
