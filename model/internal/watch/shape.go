package watch

import (
	"cmp"
	"math"

	"ticktap/model/event"
	"ticktap/model/internal/quat"
	"ticktap/model/internal/slot"
)

// shape is the rotation and size of an entity that has them.
type shape struct {
	rot          event.Quat
	size, offset event.Vec
	// shift is its offset from what carries it.
	turn, grow, shift line
	// blips are those of the three lines.
	blips [3]blip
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
		by := chord(&h.rot, &s.Rot)
		if b := &h.blips[rotation]; b.add(w, s, by, t.packet, roughReturn) && b.furthest >= plainTurn {
			w.noteBlip(s, t, b, rotation, w.tick-b.from > int64(2*max(1, s.Span)))
		}
		w.changed(s, t, &h.turn, rotation, by, leastTurn)
	}
	if h.size != s.Size {
		// A pulse or a wink is meant. But a packet that forgot the scale gives exactly 1, and a flash starts from next to nothing.
		by := growth(s.Size.Sub(h.size))
		reset := h.size == event.Vec{1, 1, 1} && length(&s.Size) >= leastShown
		if b := &h.blips[scale]; b.add(w, s, by, t.packet, exactReturn) && reset && b.furthest >= plainGrowth {
			w.noteBlip(s, t, b, scale, false)
		}
		w.changed(s, t, &h.grow, scale, by, leastGrowth)
	}
	offset := s.Pos.Sub(s.Anchor)
	if by := offset.Sub(h.offset); dot(&by, &by) > leastGrowth*leastGrowth {
		// One such motion may be a part of the animation, however often it comes. It is worth a note in what otherwise only spins.
		b := &h.blips[position]
		back := b.add(w, s, by, s.Packet, exactReturn) && b.furthest > s.Mover.least
		if back && h.turn.run >= learnTicks && h.turn.moved >= b.from {
			w.noteBlip(s, t, b, position, true)
		}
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

// shortChord is the length up to which a chord is its angle, to within 1%.
const shortChord = 0.4

// chord is the shortest turn from a to b, as an axis whose length is near enough to the angle.
func chord(a, b *event.Quat) event.Vec {
	by := quat.Chord(a, b)
	if size := dot(&by, &by); size > shortChord*shortChord {
		size = math.Sqrt(size)
		return by.Mul(2 * math.Asin(min(1, size/2)) / size)
	}
	return by
}

// growth is a change of size, as long as its largest axis, so that a scale from 1 to 3 changes by 2.
func growth(by event.Vec) event.Vec {
	return by.Mul(max(math.Abs(by[0]), math.Abs(by[1]), math.Abs(by[2])) / length(&by))
}
