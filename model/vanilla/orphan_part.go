package vanilla

import (
	"fmt"
	"math"
	"slices"
	"time"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/vanilla/internal/client"
)

// This file is orphan's search for a part that is left out when its model is removed. No packet says what
// a model is, so it is the decorations that came together, stood together and went together.

const (
	// partAfter is how long a part that rides nothing must stay. The parts of an effect end at different times.
	partAfter = 5 * time.Second
	// partTicks is how far apart the parts of one model may be removed or last moved, and partBirth how far apart spawned.
	partTicks, partBirth = 5, time.Second
	// partReach is the widest gap, in blocks, between two parts, and columnReach that between parts on one anchor.
	partReach, columnReach = 2, 0.01
	// removedPerLeft is how many parts must go for each that stays. With fewer, the model has only changed.
	removedPerLeft = 3
	// maxRemovedModels bounds the removals that wait.
	maxRemovedModels = 256

	fixParts = "Remove every part of the model, from the same list of ids that spawned it. A rider is not removed with its vehicle."
)

// removedModel is decorations that were removed together.
type removedModel struct {
	packet, parts int
	// at is the first removal. The first part was spawned at born, and last sent a position at moved.
	at, born, moved time.Duration
	low, high       event.Vec
	// rode is true if a part was a rider or a vehicle.
	rode bool
}

// restingPlace is where e is, or will be once its glide ends.
func restingPlace(e *client.Entity) event.Vec {
	if e.Vehicle != nil {
		return e.Pose.Pos
	}
	return e.Destination().Pos
}

// gapTo returns the way from the box around the parts to pos.
func (m *removedModel) gapTo(pos event.Vec) event.Vec { return outside(&m.low, &m.high, pos) }

// stacked reports whether the parts share an anchor, as bones and the lines of a hologram do.
func (m *removedModel) stacked() bool {
	return math.Hypot(m.high[0]-m.low[0], m.high[2]-m.low[2]) <= columnReach
}

// holds reports whether pos is a place for one of the model's parts.
func (m *removedModel) holds(pos event.Vec) bool {
	gap := m.gapTo(pos)
	return gap.Len() <= partReach && (!m.stacked() || math.Hypot(gap[0], gap[2]) <= columnReach)
}

func (r *orphan) notePart(w *env, p *event.Packet, e *client.Entity) {
	pos, rode := restingPlace(e), e.MountPacket > 0 || len(e.Riders) > 0
	for i := len(r.models) - 1; i >= 0 && p.At-r.models[i].at <= partTicks*w.Clock.Length; i-- {
		if m := &r.models[i]; (e.Born-m.born).Abs() <= partBirth && m.gapTo(pos).Len() <= partReach {
			for axis, v := range pos {
				m.low[axis], m.high[axis] = min(m.low[axis], v), max(m.high[axis], v)
			}
			m.parts, m.rode = m.parts+1, m.rode || rode
			return
		}
	}
	if len(r.models) < maxRemovedModels {
		r.models = append(r.models, removedModel{p.Number, 1, p.At, e.Born, e.Track.At, pos, pos, rode})
	}
}

// partsRemovedWith counts the riders and vehicles around e that were removed at about a given time.
func (r *orphan) partsRemovedWith(w *env, e *client.Entity, at time.Duration) (parts int) {
	for i := range r.models {
		m := &r.models[i]
		if m.rode && (m.at-at).Abs() <= partTicks*w.Clock.Length && m.gapTo(restingPlace(e)).Len() <= partReach {
			parts += m.parts
		}
	}
	return parts
}

// judgeModels judges and forgets the removals of a given age.
func (r *orphan) judgeModels(w *env, age time.Duration) {
	r.models = slices.DeleteFunc(r.models, func(m removedModel) bool {
		since := w.Clock.Last - m.at
		if m.parts < removedPerLeft {
			return since >= age || !m.rode && since > partTicks*w.Clock.Length
		}
		if since >= age {
			r.judgeModel(w, &m)
		}
		return since >= age
	})
}

// leftOver returns the parts of m that are still on show, and reports whether newer ones have come.
func (m *removedModel) leftOver(w *env) (left []*client.Entity, replaced bool) {
	slack := partTicks * w.Clock.Length
	for e := range w.All() {
		older, newer := (e.Born-m.born).Abs() <= partBirth && e.Born < m.at, e.Born >= m.at-slack
		if !older && !newer || !e.IsDecoration() {
			continue
		}
		switch {
		case !m.holds(restingPlace(e)) || !onShow(e):
		case newer:
			replaced = true
		case e.Track.At <= m.at+slack:
			left = append(left, e)
		}
	}
	slices.SortFunc(left, func(a, b *client.Entity) int { return a.SpawnPacket - b.SpawnPacket })
	return left, replaced
}

// changedAfter reports whether e is a display that got new content or a transform after a packet.
func changedAfter(e *client.Entity, packet int) bool {
	if e.Display == nil {
		return false
	}
	n := &e.Display.Packets
	return max(n.Content, n.Translation, n.Scale, n.LeftRotation, n.RightRotation) > packet
}

func (r *orphan) judgeModel(w *env, m *removedModel) {
	left, replaced := m.leftOver(w)
	if len(left)*removedPerLeft > m.parts {
		return
	}
	slack := partTicks * w.Clock.Length
	// Parts that stand apart may be neighbours, of which a tracking range or a game took only some.
	oneModel := m.stacked() || len(left) == 1 && m.parts >= 2*removedPerLeft && !mayBeOutOfRange(w, m.low)
	for _, e := range left {
		if r.stranded(e) != nil {
			continue // judgeRider has it
		}
		inUse := e.Vehicle != nil || changedAfter(e, m.packet)
		movedAlike := m.rode && e.MountPacket > 0 || (e.Track.At-m.moved).Abs() <= slack
		meant := replaced || inUse
		f := r.raise(w, e, oneModel && movedAlike && !meant, model.Sighting{Group: "part", At: m.at, Packets: [3]int{m.packet, e.SpawnPacket}})
		if f != nil {
			f.Message = fmt.Sprintf("%s stays behind: the %s that came with it were removed", e.Title(), prose.Count(m.parts, "part"))
			f.Fix = fixParts
		}
	}
}
