package vanilla

import (
	"fmt"
	"math"
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// This file has the part of move-drift about moves that are too long for a delta's 16 bits.

const (
	// deltaRange is what a delta that wraps is off by, in blocks.
	deltaRange = 2 * driftLimit
	// wrapSlack is how closely a wrapped delta must go on with the two before it.
	wrapSlack = 0.5
	// standsOut is how many times the other moves' mean a wrapped one is, at least.
	standsOut = 3
	// restTicks is how long the rest of a long move may take to follow. A mob is updated every 3 ticks.
	restTicks = 4
	// maxClamped bounds the moves that wait for that.
	maxClamped = 256

	overflowGroup = "overflow"
	fixOverflow   = "A relative move carries under 8 blocks on each axis. For more, send an absolute position: " +
		"ClientboundEntityPositionSyncPacket, or ClientboundTeleportEntityPacket before 1.21.2."
)

// clampedMove is a relative move with an axis at the limit.
type clampedMove struct {
	slot   slot.Key
	who    client.Name
	at     time.Duration
	packet int
	axis   int
	delta  int32
	// usual is the entity's step before, on that axis.
	usual float64
}

// checkRange looks at a relative move that is long, or that may be the rest of one.
func (r *moveDrift) checkRange(w *env, p *event.Packet, e *client.Entity, m *event.Move, t *trail, step event.Vec) {
	axis, delta, atLimit := clampedAxis(m)
	r.clamped = slices.DeleteFunc(r.clamped, func(c clampedMove) bool {
		// A server may split a long move. Then more than a usual step follows, and the last part fits.
		more := (step[c.axis]-c.usual)*math.Copysign(1, float64(c.delta)) > wrapSlack
		return c.slot == e.Slot && more && (!atLimit || w.Clock.Together(c.at, p.At))
	})
	if atLimit {
		if len(r.clamped) < maxClamped {
			usual := t.steps[0][axis]
			if t.overflowed {
				usual = 0
			}
			r.clamped = append(r.clamped, clampedMove{e.Slot, e.Name(), p.At, p.Number, axis, delta, usual})
		}
		t.overflowed = true
		return
	}
	for i, got := range step {
		// It was speeding up towards the limit, and seems to turn round at full speed.
		due := 2*t.steps[0][i] - t.steps[1][i]
		speeding := t.steps[0][i]*t.steps[1][i] > 0 && math.Abs(t.steps[1][i]) > driftLimit/2
		if !speeding || math.Abs(got+math.Copysign(deltaRange, due)-due) > wrapSlack {
			continue
		}
		t.overflowed = true
		if f := raiseOverflow(w, e.Key, p.At, w.after(p.At, w.GlideLength(e)), 0, [3]int{e.Track.Packet, p.Number}, true); f != nil {
			f.Message = fmt.Sprintf("%s goes the wrong way: a move of %.2f blocks wrapped to %.2f", e.Title(), got+math.Copysign(deltaRange, due), got)
		}
	}
}

// clampedAxis finds an axis of a move that is at the limit.
func clampedAxis(m *event.Move) (axis int, delta int32, found bool) {
	for i := range max(1, len(m.Steps)) {
		leg := m.Delta
		if len(m.Steps) > 0 {
			leg = m.Steps[i].Delta
		}
		for axis, delta := range leg {
			if delta >= math.MaxInt16 || delta <= -math.MaxInt16 {
				return axis, delta, true
			}
		}
	}
	return 0, 0, false
}

func (r *moveDrift) onTick(w *env) {
	for len(r.clamped) > 0 && w.Clock.Last > w.after(r.clamped[0].at, restTicks) {
		r.clamped[0].report(w)
		r.clamped = r.clamped[1:]
	}
}

func (r *moveDrift) onEnd(w *env) {
	for i := range r.clamped {
		r.clamped[i].report(w)
	}
	r.clamped = nil
}

func (c *clampedMove) report(w *env) {
	// The lowest delta is exactly 8 blocks, which a teleport can be.
	sure := c.delta != math.MinInt16
	if f := raiseOverflow(w, c.who.Key, c.at, w.after(c.at, restTicks), 0, [3]int{c.packet}, sure); f != nil {
		f.Message = fmt.Sprintf("%s got a delta of %d, the limit: a longer move seems to have been cut to 8 blocks", c.who, c.delta)
	}
}

// wrapped reports whether an absolute position is off by whole ranges of a delta, after a move that stood out.
// Without such a move it is just a teleport of 16 blocks.
func (t *trail) wrapped(miss event.Vec) bool {
	var rest event.Vec
	for i := range miss {
		rest[i] = math.Remainder(miss[i], deltaRange)
	}
	others := (t.travel - t.longest) / float64(max(1, t.moves-1))
	suspect := t.longest > driftLimit/2 || t.longest >= max(driftSlack, standsOut*others)
	return suspect && rest != miss && rest.Len() <= t.steps[0].Len()+wrapSlack
}

func (t *trail) reportOverflow(w *env, p *event.Packet, e *client.Entity, off float64) {
	if f := raiseOverflow(w, e.Key, t.longestAt, w.after(p.At, w.GlideLength(e)+1), off, [3]int{t.longestPacket, p.Number}, true); f != nil {
		f.Message = fmt.Sprintf("%s was %.2f blocks from its true place for %.1f s, after a move too long for a delta", e.Title(), off, (p.At - t.longestAt).Seconds())
		f.Numbers = []model.Figure{{Name: "drift", Value: off}, {Name: "moves", Value: float64(t.moves)}}
	}
}

func raiseOverflow(w *env, entity string, from, until time.Duration, off float64, packets [3]int, sure bool) *model.Finding {
	f := w.raiseUntil(model.Sighting{Rule: rule.MoveDrift, Group: overflowGroup, Entity: entity, At: from, Size: off, Packets: packets}, until)
	w.grade(rule.MoveDrift, overflowGroup, sure)
	if f != nil {
		f.Fix = fixOverflow
	}
	return f
}
