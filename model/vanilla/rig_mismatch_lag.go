package vanilla

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/quat"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// A part is late by leastLag ticks or more: less can be the order of the server's tasks. Over mostLag, it plays a round of its own.
	leastLag, mostLag = 2.5, 10.5
	// lateUpdates is how many of its updates must be late, beyond those that are not.
	lateUpdates = 12
	// leastAgreeing parts make a model that another can be late for.
	leastAgreeing = 3
	// valueGrid is the number of steps to a block, or to a quaternion's unit, in which updates are compared.
	valueGrid = 256
	// sameTurn allows for the rounding of a quaternion to 32 bits.
	sameTurn = 1e-6
	// sharedValues is how many values are remembered, which is enough for some dozens of models.
	sharedValues = 512
)

// rigLag finds a part that gets the same updates as the rest of its model, but ticks later.
// A model's packets come together, so each update is only compared with the two before it.
type rigLag struct {
	parts slot.Table[lagPart]
	// shared has the values that several parts were given at once, by their hash. It is nil until there is one.
	shared []sharedValue
	recent [channels][2]partValue
	// suspects are this tick's updates that repeat an old shared value.
	suspects []partValue
	// last is the latest part that was found late, by lag ticks, at lastAt.
	last   slot.Key
	lag    float64
	lastAt time.Duration
}

type lagPart struct {
	// origin and yaw are those of its spawn, and turn is the cosine of half its last turn.
	origin    event.Vec
	yaw, turn float64
	// score rises with each late update, and agreed is when it last shared a value.
	score  [channels]int
	agreed [channels]time.Duration
}

type partValue struct {
	hash   uint64
	part   slot.Key
	on     channel
	at     time.Duration
	packet int
}

type sharedValue struct {
	partValue
	parts int
}

func (r *rigLag) clone() detector {
	c := *r
	c.parts, c.shared, c.suspects = r.parts.Clone(), slices.Clone(r.shared), slices.Clone(r.suspects)
	return &c
}

func (r *rigLag) onSpawn(_ *env, _ *event.Packet, e *client.Entity) {
	if e.IsDecoration() {
		*r.parts.Of(e.Slot) = lagPart{origin: e.Track.Pos, yaw: e.Destination().Yaw}
	}
}

// onAim compares how far the parts have turned or come since their spawn. A wagon that follows on the same track has another.
func (r *rigLag) onSpecialAim(w *env, p *event.Packet, e *client.Entity, aim *client.Aim) {
	part := r.parts.Find(e.Slot)
	if part == nil {
		return
	}
	if aim.To.Yaw != e.Destination().Yaw {
		sin, cos := math.Sincos(mgl64.DegToRad(aim.To.Yaw - part.yaw))
		r.take(w, part, partValue{hashValues(4, []float64{sin, cos}), e.Slot, positions, p.At, p.Number})
	} else if e.Vehicle == nil && aim.To.Pos != e.Track.Pos {
		way := aim.To.Pos.Sub(part.origin)
		r.take(w, part, partValue{hashValues(1, way[:]), e.Slot, positions, p.At, p.Number})
	}
}

func (r *rigLag) onDisplayUpdate(w *env, e *client.Entity, u *update) {
	b, part := &e.Display.Blend, r.parts.Find(e.Slot)
	if part == nil || !u.whole || b.To == u.Old.To {
		return
	}
	step := b.To.Translation.Sub(u.Old.To.Translation)
	if to, from := &b.To.LeftRotation, &u.Old.To.LeftRotation; *to != *from {
		// In an even spin, a part that is late looks like the next blade of a fan.
		turn := math.Abs(quat.Dot(to, from))
		even := math.Abs(turn-part.turn) < sameTurn
		if part.turn = turn; !even {
			r.take(w, part, partValue{hashValues(2, to[:]), e.Slot, transforms, u.At, b.Packet})
		}
	} else if step.LenSqr() >= visibleStep*visibleStep {
		r.take(w, part, partValue{hashValues(3, step[:]), e.Slot, transforms, u.At, b.Packet})
	}
}

func hashValues(hash uint64, values []float64) uint64 {
	const mixer = 0x9e3779b97f4a7c15
	for _, v := range values {
		hash = (hash ^ hash>>29 + uint64(int64(math.Floor(v*valueGrid+0.5)))) * mixer
	}
	return hash ^ hash>>32
}

func (r *rigLag) take(w *env, part *lagPart, v partValue) {
	recent := &r.recent[v.on]
	before := *recent
	recent[0], recent[1] = v, recent[0]
	for i := range before {
		if other := &before[i]; other.hash == v.hash && other.part != v.part && w.Clock.Together(other.at, v.at) {
			r.share(w, part, v, other.part)
			return
		}
	}
	if r.shared != nil && r.shared[v.hash%sharedValues].hash == v.hash {
		r.suspects = append(r.suspects, v)
	} else {
		part.score[v.on] = max(0, part.score[v.on]-1)
	}
}

func (r *rigLag) share(w *env, part *lagPart, v partValue, with slot.Key) {
	if r.shared == nil {
		r.shared = make([]sharedValue, sharedValues)
	}
	if s := &r.shared[v.hash%sharedValues]; s.hash == v.hash && w.Clock.Together(s.at, v.at) {
		s.parts++
	} else {
		*s = sharedValue{v, 2}
	}
	part.score[v.on], part.agreed[v.on] = 0, v.at
	if other := r.parts.Find(with); other != nil {
		other.score[v.on], other.agreed[v.on] = 0, v.at
	}
}

func (r *rigLag) onDecoratedTick(w *env) {
	for i := range r.suspects {
		r.judge(w, &r.suspects[i])
	}
	r.suspects = r.suspects[:0]
}

func (r *rigLag) judge(w *env, v *partValue) {
	s, part := &r.shared[v.hash%sharedValues], r.parts.Find(v.part)
	if part == nil || part.agreed[v.on] == v.at {
		return
	}
	e, other := w.BySlot(v.part), w.BySlot(s.part)
	lag := float64(v.at-s.at) / float64(w.Clock.Length)
	late := s.hash == v.hash && lag >= leastLag && lag <= mostLag
	if !late || s.parts < leastAgreeing || !oneModel(w, e, other) {
		part.score[v.on] = max(0, part.score[v.on]-1)
		return
	}
	if part.score[v.on]++; part.score[v.on] < lateUpdates/2 {
		return
	}
	// Parts that are each late by another time are a wave, or a trail.
	lag = math.Round(lag)
	if r.last != v.part && r.lag != lag && v.at-r.lastAt < time.Second {
		part.score[v.on] = 0
		if wave := r.parts.Find(r.last); wave != nil {
			wave.score[v.on] = 0
		}
	}
	if r.last, r.lag, r.lastAt = v.part, lag, v.at; part.score[v.on] >= lateUpdates {
		raiseLagging(w, e, other, v, s.packet, lag)
	}
}

// oneModel reports whether two parts are on show, came together and are near each other.
func oneModel(w *env, a, b *client.Entity) bool {
	if a == nil || b == nil {
		return false
	}
	near := a.Pose.Pos.Sub(b.Pose.Pos).Len() <= siteReach+mostLag*b.Pose.Pos.Sub(b.Old.Pos).Len()
	shown := a.Display == nil || drawsSomething(a)
	return shown && near && (a.Born-b.Born).Abs() <= dressTicks*w.Clock.Length
}

func raiseLagging(w *env, e, other *client.Entity, v *partValue, first int, lag float64) {
	f := w.raiseUntil(model.Sighting{Rule: rule.RigMismatch, Group: "late " + e.Key, Entity: e.Key, At: v.at, Size: lag, Packets: [3]int{first, v.packet}}, v.at)
	if f != nil {
		f.Message = fmt.Sprintf("%s gets the same updates as the rest of its model, such as %s, but %s later", e.Title(), other.Title(), prose.Count(int(lag), "tick"))
		f.Fix = "Update all the parts of a model in one task, from the same state, and send them in one bundle."
		f.Numbers = []model.Figure{{Name: "lag_ticks", Value: lag}}
	}
}
