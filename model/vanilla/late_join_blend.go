package vanilla

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/google/uuid"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// longBlend is the shortest duration, in ticks, of which a viewer would notice missing the rest.
	longBlend = 10
	// maxLongBlends bounds each list that is kept for comparing connections.
	maxLongBlends = 8192
)

// lateJoinBlend finds a display that spawns in the end pose of a blend.
type lateJoinBlend struct {
	joins    slot.Table[lateJoin]
	suspects waitlist[struct{}]
	// played and joined are the long blends that the client saw, and those of which it got only the end.
	played, joined []model.LongBlend
}

func (r *lateJoinBlend) clone() detector {
	return &lateJoinBlend{r.joins.Clone(), r.suspects.clone(), slices.Clip(r.played), slices.Clip(r.joined)}
}

func (r *lateJoinBlend) onDecoratedTick(w *env) { r.suspects.settle(w, w.Clock.Count, r.raise) }

func (r *lateJoinBlend) onEnd(w *env) { r.suspects.settle(w, endOfTime, r.raise) }

func (r *lateJoinBlend) onForget(*env) {
	r.joins.Clear()
	r.suspects.clear()
}

// lateJoin is spawn data that may be the end of a blend which others are watching.
type lateJoin struct {
	// packet is 0 if there is none, or once it has been judged.
	packet   int
	at       time.Duration
	tick     int64
	duration int
}

// onDisplayUpdate notes long blends. A still display with a leftover duration has the
// same spawn data as one in mid-blend, so a hint takes some sign that it is animated.
func (r *lateJoinBlend) onDisplayUpdate(w *env, e *client.Entity, u *update) {
	if !u.timed || u.claimed {
		return
	}
	d := e.Display
	b, j := &d.Blend, r.joins.Of(e.Slot)
	switch {
	case u.Spawn && d.Exists && b.Duration >= longBlend:
		r.joined = withLongBlend(w, r.joined, e, u.At, 0)
		if b.To == client.Identity {
			return
		}
		*j = lateJoin{b.Packet, u.At, w.Clock.Count, b.Duration}
		if u.Set.Has(event.FieldStartDelay) {
			r.suspects.add(e, w.Clock.Count+explainTicks, struct{}{})
		}
	case u.Blends(b):
		if b.Duration >= longBlend {
			r.played = withLongBlend(w, r.played, e, u.At, int64(d.Values.Delay)+int64(b.Duration))
		}
		// A blend right after the spawn is a new display's first. One that comes
		// within the duration is the next of a chain that was under way.
		if since := w.Clock.Count - j.tick; since > explainTicks && since <= int64(j.duration)+1 {
			r.raise(w, e, struct{}{})
		}
		*j = lateJoin{}
	}
}

func (r *lateJoinBlend) raise(w *env, e *client.Entity, _ struct{}) {
	j := *r.joins.Of(e.Slot)
	if j.packet == 0 {
		return
	}
	r.joins.Delete(e.Slot)
	w.ledger.Counters.Ghosts++
	f := w.raiseAt(e, mainVariant, model.Sighting{Rule: rule.LateJoinBlend, At: j.at, Size: float64(j.duration), Packets: [3]int{j.packet}})
	if f != nil {
		f.Message = fmt.Sprintf("%s spawns in what may be the end pose of a blend of %s, which earlier viewers are still watching", e.Title(), prose.Count(j.duration, "tick"))
		f.Numbers = []model.Figure{{Name: "duration_ticks", Value: float64(j.duration)}}
	}
}

// withLongBlend adds e's blend to a list. Clones share the array, so entries are never moved or changed.
func withLongBlend(w *env, list []model.LongBlend, e *client.Entity, at time.Duration, ticks int64) []model.LongBlend {
	if e.UUID == uuid.Nil {
		return list
	}
	b := &e.Display.Blend
	return append(list[max(0, len(list)+1-maxLongBlends):], model.LongBlend{
		UUID: e.UUID, Entity: e.Key, Target: hashTransform(&b.To), At: at, Until: at + time.Duration(ticks)*w.Clock.Length, Packet: b.Packet,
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
