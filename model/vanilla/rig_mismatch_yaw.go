package vanilla

import (
	"cmp"
	"fmt"
	"math"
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
	// Models are looked at every yawCheckTicks, until yawWatchTicks after their last turn.
	yawCheckTicks, yawWatchTicks = 10, 30
	// Parts within sameYaw degrees have turned alike, for angles are sent as bytes. One is left behind from apartYaw.
	sameYaw, apartYaw = 3, 10
	// A part that nothing else ties to the rest is taken for a fixed base, unless it is one in loneShare or fewer.
	loneShare = 6
)

// rigYaw is the part of rig-mismatch that finds a display which isn't turned with the rest of its model.
type rigYaw struct {
	parts slot.Table[yawPart]
	// turning are the displays that have turned lately.
	turning []slot.Key
}

type yawPart struct {
	// turned sums its turns, in degrees. The last came in this tick and packet.
	turned float64
	tick   int64
	packet int
	at     time.Duration
	listed bool
	// lively is true once it has been moved or animated, and ownYaw once it has turned otherwise than the rest.
	lively, ownYaw bool
	// behind is true if it was left behind at the last look, and hasn't turned since.
	behind bool
}

func (r *rigYaw) clone() detector { return &rigYaw{r.parts.Clone(), slices.Clone(r.turning)} }

func (r *rigYaw) onForget(*env) { *r = rigYaw{} }

func (r *rigYaw) onDisplayUpdate(_ *env, e *client.Entity, u *update) {
	if !u.Spawn && u.Changed.Has(client.TransformFields) {
		r.parts.Of(e.Slot).lively = true
	}
}

func (r *rigYaw) onDisplayAim(w *env, p *event.Packet, e *client.Entity, aim *client.Aim) {
	part := r.parts.Of(e.Slot)
	part.lively = part.lively || aim.Kind != client.Turn && aim.To.Pos != e.Track.Pos
	step := client.WrapDegrees(aim.To.Yaw - e.Destination().Yaw)
	if !(math.Abs(step) > 0) {
		return
	}
	part.turned, part.tick, part.packet, part.at, part.behind = part.turned+step, w.Clock.Count, p.Number, p.At, false
	if !part.listed {
		part.listed, r.turning = true, append(r.turning, e.Slot)
	}
}

func (r *rigYaw) onDecoratedTick(w *env) {
	if len(r.turning) == 0 || w.Clock.Count%yawCheckTicks != 0 {
		return
	}
	r.turning = slices.DeleteFunc(r.turning, func(k slot.Key) bool {
		if w.BySlot(k) == nil {
			return true
		}
		part := r.parts.Of(k)
		part.listed = w.Clock.Count-part.tick <= yawWatchTicks
		return !part.listed
	})
	for _, parts := range r.turningRigs(w) {
		r.compare(w, parts)
	}
}

// turningRigs returns the parts of each model of which several have turned lately.
func (r *rigYaw) turningRigs(w *env) (rigs [][]*client.Entity) {
	if len(r.turning) < 2 {
		return nil
	}
	turned, standing := map[rigKey]int{}, map[rigKey]int{}
	for _, k := range r.turning {
		e := w.BySlot(k)
		key := rigOf(e)
		if turned[key]++; turned[key] != 2 {
			continue
		}
		if e.Vehicle != nil {
			rigs = append(rigs, slices.Clone(e.Vehicle.Riders))
		} else {
			standing[key], rigs = len(rigs), append(rigs, nil)
		}
	}
	if len(standing) == 0 {
		return rigs
	}
	for e := range w.All() {
		if e.Display == nil {
			continue
		}
		if i, ok := standing[rigOf(e)]; ok {
			rigs[i] = append(rigs[i], e)
		}
	}
	return rigs
}

func yawGap(a, b float64) float64 { return math.Abs(client.WrapDegrees(a - b)) }

// compare looks for the few parts of a model that haven't turned as most have.
func (r *rigYaw) compare(w *env, parts []*client.Entity) {
	parts = slices.DeleteFunc(parts, func(e *client.Entity) bool { return e.Display == nil || !drawsSomething(e) || !showsYaw(e) })
	if len(parts) == 0 {
		return
	}
	turned := func(e *client.Entity) float64 { return r.parts.Of(e.Slot).turned }
	slices.SortFunc(parts, func(a, b *client.Entity) int {
		return cmp.Or(cmp.Compare(turned(a), turned(b)), cmp.Compare(a.ID, b.ID))
	})
	lead := parts[len(parts)/2] // where most agree, the median is one of them
	rest, alike := r.parts.Of(lead.Slot), 0
	for _, e := range parts {
		if yawGap(turned(e), rest.turned) < sameYaw {
			alike++
		}
	}
	if !rest.listed || 3*alike < 2*len(parts) {
		return
	}
	for _, e := range parts {
		part := r.parts.Of(e.Slot)
		// A part that came later has turned less, and one may be meant to face another way: both must differ.
		gap := min(yawGap(part.turned, rest.turned), yawGap(e.Destination().Yaw, lead.Destination().Yaw))
		turnedLast := part.packet > 0 && part.tick >= rest.tick
		part.ownYaw = part.ownYaw || gap > apartYaw && turnedLast
		// It takes two looks, because one may fall between the packets of a single turn.
		wasBehind := part.behind
		if part.behind = gap > apartYaw && !part.ownYaw; part.behind && wasBehind {
			tied := part.lively || part.packet > 0 || turnsAlong(e.Vehicle, lead)
			raiseUnturned(w, e, rest, gap, alike, tied || loneShare*(len(parts)-alike) <= len(parts))
		}
	}
}

// turnsAlong reports whether a vehicle faces where its rider does.
func turnsAlong(vehicle, rider *client.Entity) bool {
	return vehicle != nil && yawGap(vehicle.Destination().Yaw, rider.Destination().Yaw) < apartYaw
}

func raiseUnturned(w *env, e *client.Entity, rest *yawPart, gap float64, others int, warns bool) {
	s := model.Sighting{Rule: rule.RigMismatch, At: rest.at, Size: gap, Packets: [3]int{e.SpawnPacket, rest.packet}}
	if f := w.raiseRated(e, thirdVariant, s, warns); f != nil {
		f.Message = fmt.Sprintf("%s stays at yaw %.0f while the rest of its model (%s) turns, so it is %.0f degrees off", e.Title(), e.Destination().Yaw, prose.Count(others, "part"), gap)
		f.Numbers = []model.Figure{{Name: "off_degrees", Value: gap}, {Name: "parts", Value: float64(others)}}
		f.Fix = "Turn every part of the model (Entity#setRotation). A passenger doesn't turn with its vehicle."
	}
}
