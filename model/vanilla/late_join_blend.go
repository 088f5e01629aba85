package vanilla

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/google/uuid"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

const (
	// longBlend is the shortest duration, in ticks, of which a viewer would notice missing the rest.
	longBlend = 10
	// maxLongBlends bounds each list that is kept for comparing connections.
	maxLongBlends = 8192
)

// lateJoin is spawn data that may be the end of a blend which others are watching.
type lateJoin struct {
	// packet is 0 if there is none, or once it has been judged.
	packet   int
	at       time.Duration
	tick     int64
	duration int
}

// watchLateJoin notes long blends. A still display with a leftover duration has the
// same spawn data as one in mid-blend, so a hint takes some sign that it is animated.
func (w *World) watchLateJoin(e *entity, u *update) {
	d, watch := e.display, &w.displays
	b, j := &d.blend, &d.join
	switch {
	case u.spawn && d.exists && b.duration >= longBlend:
		watch.joined = w.withLongBlend(watch.joined, e, u.at, 0)
		if b.to == identity {
			return
		}
		*j = lateJoin{b.packet, u.at, w.clock.count, b.duration}
		if u.set.Has(event.FieldStartDelay) {
			w.addDoubt(e, extent{})
		}
	case u.blends(b):
		if b.duration >= longBlend {
			watch.played = w.withLongBlend(watch.played, e, u.at, int64(d.values.delay)+int64(b.duration))
		}
		// A blend right after the spawn is a new display's first. One that comes
		// within the duration is the next of a chain that was under way.
		if since := w.clock.count - j.tick; since > doubtTicks && since <= int64(j.duration)+1 {
			w.settleLateJoin(e)
		}
		*j = lateJoin{}
	}
}

func (w *World) settleLateJoin(e *entity) {
	j := e.display.join
	if j.packet == 0 {
		return
	}
	e.display.join = lateJoin{}
	w.ledger.Counters.Ghosts++
	f := w.raiseAt(e, mainVariant, model.Sighting{Rule: rule.LateJoinBlend, At: j.at, Size: float64(j.duration), Packets: [3]int{j.packet}})
	if f != nil {
		f.Message = fmt.Sprintf("%s spawns in what may be the end pose of a blend of %d ticks, which earlier viewers are still watching", e.title(), j.duration)
		f.Numbers = []model.Figure{{Name: "duration_ticks", Value: float64(j.duration)}}
	}
}

// withLongBlend adds e's blend to a list. Clones share the array, so entries are never moved or changed.
func (w *World) withLongBlend(list []model.LongBlend, e *entity, at time.Duration, ticks int64) []model.LongBlend {
	if e.uuid == uuid.Nil {
		return list
	}
	b := &e.display.blend
	return append(list[max(0, len(list)+1-maxLongBlends):], model.LongBlend{
		UUID: e.uuid, Entity: e.key, Target: hashTransform(&b.to), At: at, Until: at + time.Duration(ticks)*w.clock.length, Packet: b.packet,
	})
}

func hashTransform(t *event.Transform) (hash uint64) {
	const prime = 1099511628211
	for _, part := range [...][]float64{t.Translation[:], t.Scale[:], t.LeftRotation[:], t.RightRotation[:]} {
		for _, v := range part {
			hash = (hash ^ uint64(math.Float32bits(float32(v)))) * prime
		}
	}
	return hash
}

// LongBlends implements [model.BlendWitness].
func (w *World) LongBlends() (played, joined []model.LongBlend) {
	return slices.Clip(w.displays.played), slices.Clip(w.displays.joined)
}
