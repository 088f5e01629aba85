package watch

import (
	"cmp"
	"math"

	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
)

// shape is the rotation and size of an entity that has them.
type shape struct {
	rot          event.Quat
	size, offset event.Vec
	// shift is its offset from what carries it.
	turn, grow, shift line
	blip              blip
}

// The least turn, in radians, and the least change of size in a tick that count as motion.
const leastTurn, leastGrowth = 0.004, 0.002

func (w *Watcher) seeShape(s *Sample, t *track, fresh bool) {
	h := w.shapes.Find(s.Key)
	if h == nil || fresh || s.Hidden {
		*w.shapes.Of(s.Key) = shape{rot: s.Rot, size: s.Size, offset: s.Pos.Sub(s.Anchor)}
		return
	}
	if h.rot != s.Rot {
		w.changed(s, t, &h.turn, rotation, chord(&h.rot, &s.Rot), leastTurn)
	}
	if h.size != s.Size {
		w.changed(s, t, &h.grow, scale, s.Size.Sub(h.size), leastGrowth)
	}
	offset := s.Pos.Sub(s.Anchor)
	if by := offset.Sub(h.offset); dot(&by, &by) > leastGrowth*leastGrowth {
		w.seeBlip(s, t, h, offset)
		// The uneven motion of what carries it would hide a fault of its own transform.
		if s.Carrier != (slot.Key{}) {
			w.changed(s, t, &h.shift, position, by, s.Mover.least)
		}
	}
	h.rot, h.size, h.offset = s.Rot, s.Size, offset
}

func (w *Watcher) changed(s *Sample, t *track, l *line, of aspect, by event.Vec, least float64) {
	m := cmp.Or(s.Mover.shape, s.Mover)
	switch now := (step{by, math.Sqrt(dot(&by, &by)), t.packet, s.Teleported}); {
	case !(now.size <= math.MaxFloat64):
		*l = line{}
	case now.size > least && l.add(w, s, m, &now):
		w.judge(s, m, t, l, of)
	}
}

// chord is the shortest turn from a to b, as an axis whose length is near enough to the angle.
func chord(a, b *event.Quat) event.Vec {
	twice := math.Copysign(2, a[0]*b[0]+a[1]*b[1]+a[2]*b[2]+a[3]*b[3])
	return event.Vec{
		twice * (a[3]*b[0] - b[3]*a[0] + a[1]*b[2] - a[2]*b[1]),
		twice * (a[3]*b[1] - b[3]*a[1] + a[2]*b[0] - a[0]*b[2]),
		twice * (a[3]*b[2] - b[3]*a[2] + a[0]*b[1] - a[1]*b[0]),
	}
}

// blipReturn is the share of the way out that may be left of a blip.
const blipReturn = 0.05

// blip is a change of offset after a rest. Such a motion has no usual speed to be judged against.
type blip struct {
	// from is the last tick of the rest, and changed that of the last change.
	from, changed int64
	home          event.Vec
	furthest      float64
	packet        int
}

// seeBlip finds a steadily spinning entity that leaves its place for one update.
func (w *Watcher) seeBlip(s *Sample, t *track, h *shape, offset event.Vec) {
	b := &h.blip
	if w.tick-b.changed > restBetweenMotions {
		*b = blip{from: w.tick - 1, home: h.offset, packet: s.Packet}
	}
	b.changed = w.tick
	if w.tick-b.from > int64(2*max(1, s.Span)+1) {
		return
	}
	away := offset.Sub(b.home).Len()
	b.furthest = max(b.furthest, away)
	spins := h.turn.run >= learnTicks && h.turn.moved >= b.from
	if spins && b.furthest > s.Mover.least && away < blipReturn*b.furthest {
		// One such motion may be a part of the animation, however often it comes.
		w.note(s, t, symptom{kind: rule.Jump, from: b.from, until: w.tick, size: b.furthest, caughtUp: true, mild: true, packets: [3]int{b.packet, s.Packet}})
	}
}
