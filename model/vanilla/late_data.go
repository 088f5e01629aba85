package vanilla

import (
	"fmt"
	"math"
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/quat"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// spawnDataTicks is how long after a spawn a first value counts as part of it. A later one is a change.
	spawnDataTicks = 5
	// mobSetupTicks replaces that for a mob that came with data: it may have been about for long, and things happen to it.
	mobSetupTicks = 2
	// bareStandTicks replaces it for hiding an armour stand that came with no data, which nobody means to show.
	bareStandTicks = 40
	// repeatTicks is how long a late value waits for another, which would make it the first frame of an animation.
	repeatTicks = 10
)

// lateData finds an entity that is drawn before the data that belongs to its spawn has come.
type lateData struct {
	young slot.Table[youth]
	// waiting are the entities whose late value may yet prove to be an animation.
	waiting []slot.Key
	early   earlyData
}

// youth is what an entity has been sent since its spawn.
type youth struct {
	sent              event.Fields
	hasData, equipped bool
	contentAt         time.Duration
	// late are the parts of a pose or transform that came late and only once so far, first at the time at.
	late   event.Fields
	at     time.Duration
	packet int
}

func (r *lateData) clone() detector {
	return &lateData{r.young.Clone(), slices.Clone(r.waiting), r.early.clone()}
}

func (r *lateData) onForget(*env) { *r = lateData{} }

func (r *lateData) onSpawn(w *env, p *event.Packet, e *client.Entity) {
	r.young.Of(e.Slot)
	r.early.spawned(w, p, e)
}

func (r *lateData) onDropped(w *env, p *event.Packet, id int32) { r.early.dropped(w, p, id) }

// within reports whether p came no more than so many ticks after e's spawn, to the nearest tick.
func within(w *env, p *event.Packet, e *client.Entity, ticks int) bool {
	return w.Clock.Together(e.Born+time.Duration(ticks)*w.Clock.Length, p.At)
}

func (r *lateData) onMetadata(w *env, p *event.Packet, e *client.Entity, m *event.Metadata) {
	if !within(w, p, e, bareStandTicks) {
		return
	}
	y := r.young.Find(e.Slot)
	if y == nil {
		return
	}
	if !w.Clock.Together(y.at, p.At) {
		y.late &^= m.Set
	}
	if !within(w, p, e, 0) {
		r.check(w, p, e, m, y)
	}
	if (m.Set &^ y.sent).Has(event.FieldContent) {
		y.contentAt = p.At
	}
	y.sent, y.hasData = y.sent|m.Set, true
	if m.Partial && !m.Set.Has(event.FieldContent|event.FieldItem) {
		y.sent = ^event.Fields(0) // any of them may have been in it
	} else if m.Partial && !m.Set.Has(client.TransformFields) {
		y.sent |= client.TransformFields
	}
}

func (r *lateData) check(w *env, p *event.Packet, e *client.Entity, m *event.Metadata, y *youth) {
	first, limit := m.Set&^y.sent, spawnDataTicks
	if !e.IsDecoration() && y.hasData {
		limit = mobSetupTicks
	}
	hides := first.Has(event.FieldFlags) && m.Flags&event.FlagInvisible != 0 && e.Kind.Living
	bareStand := e.IsStand() && !y.hasData
	switch {
	case hides && (bareStand || within(w, p, e, limit)):
		raiseLate(w, e, p.At, p.Number, rule.Warning, "flashes", "the flag that hides it")
	case !within(w, p, e, limit):
	case e.Display != nil:
		r.checkDisplay(w, p, e, m, y)
	case first.Has(event.FieldBaby) && m.Baby && showsShape(e):
		raiseLate(w, e, p.At, p.Number, rule.Warning, "pops", "the flag that makes it small")
	case first.Has(event.StandPoseFields) && showsShape(e):
		stand := e.Stand()
		for field := range (first & event.StandPoseFields).Each {
			if *m.StandPose.Part(field) != *stand.Pose.Part(field) {
				r.await(p, e, y, field)
			}
		}
	case first.Has(event.FieldItem), first.Has(event.FieldName) && m.Name != "" && e.IsStand():
		raiseLate(w, e, p.At, p.Number, rule.Info, "appears late", "its content")
	}
}

// showsShape reports whether e's size and pose can be seen, in itself or in what it wears.
func showsShape(e *client.Entity) bool {
	for s := range event.EquipmentSlot(event.EquipmentSlots) {
		if item, _ := e.Item(s); item != "" {
			return true
		}
	}
	return !e.Invisible
}

func (r *lateData) checkDisplay(w *env, p *event.Packet, e *client.Entity, m *event.Metadata, y *youth) {
	first, v := m.Set&^y.sent, &e.Display.Values
	if !y.sent.Has(event.FieldContent) {
		if first.Has(event.FieldContent) {
			raiseLate(w, e, p.At, p.Number, rule.Info, "appears late", "its content")
		}
		return
	}
	// A display is first drawn after a tick with its content.
	hidden := v.ViewRange <= 0 || v.Scale == (event.Vec{})
	if hidden || w.Clock.Together(y.contentAt, p.At) || w.Clock.Count == e.Display.BornTick {
		return
	}
	switch {
	case first.Has(event.FieldViewRange) && m.ViewRange <= 0:
		raiseLate(w, e, p.At, p.Number, rule.Warning, "flashes", "the view_range that hides it")
	case first.Has(event.FieldBillboard) && m.Billboard != v.Billboard:
		raiseLate(w, e, p.At, p.Number, rule.Warning, "pops", "its billboard")
	default:
		r.await(p, e, y, first&visiblyOther(&m.Transform, &v.Transform))
	}
}

// visiblyOther returns the fields in which two transforms differ enough to be seen.
func visiblyOther(a, b *event.Transform) (fields event.Fields) {
	mark := func(field event.Fields, distance float64) {
		if distance >= visibleChange {
			fields |= field
		}
	}
	apart := func(p, q event.Quat) float64 { // the sine of half the turn between them
		dot := quat.Dot(&p, &q)
		return math.Sqrt(math.Abs(1 - dot*dot))
	}
	mark(event.FieldTranslation, a.Translation.Sub(b.Translation).Len())
	mark(event.FieldScale, a.Scale.Sub(b.Scale).Len())
	mark(event.FieldLeftRotation, apart(a.LeftRotation, b.LeftRotation))
	mark(event.FieldRightRotation, apart(a.RightRotation, b.RightRotation))
	return fields
}

func (r *lateData) await(p *event.Packet, e *client.Entity, y *youth, fields event.Fields) {
	if fields != 0 && y.packet == 0 {
		y.at, y.packet, r.waiting = p.At, p.Number, append(r.waiting, e.Slot)
	}
	y.late |= fields
}

// onEvent looks at equipment.
func (r *lateData) onEvent(w *env, p *event.Packet, ev event.Event) {
	q, ok := ev.(*event.Equipment)
	if !ok {
		return
	}
	e := w.ByID(q.ID)
	if e == nil || r.young.Find(e.Slot) == nil {
		return
	}
	y := r.young.Of(e.Slot)
	late := !y.equipped && !within(w, p, e, 0) && within(w, p, e, spawnDataTicks)
	y.equipped = true
	if !late || !slices.ContainsFunc(q.Items, func(item event.Equipped) bool { return item.Item != "" }) {
		return
	}
	// Players and mobs do take things up, and a hidden stand shows nothing until it has its item.
	if e.IsStand() && !e.Invisible {
		raiseLate(w, e, p.At, p.Number, rule.Warning, "is drawn bare", "its equipment")
	} else if e.Kind.Living {
		raiseLate(w, e, p.At, p.Number, rule.Info, "is dressed late", "its equipment")
	}
}

func (r *lateData) onTick(w *env) {
	if len(r.waiting) > 0 {
		r.waiting = slices.DeleteFunc(r.waiting, func(k slot.Key) bool {
			e := w.BySlot(k)
			if e == nil || w.Clock.Last-r.young.Of(k).at < repeatTicks*w.Clock.Length {
				return e == nil
			}
			r.settle(w, e)
			return true
		})
	}
	r.early.judgeDue(w, &r.young)
}

func (r *lateData) onLeave(w *env, e *client.Entity) { r.settle(w, e) }

// settle raises a late pose or transform, unless an animation or a blend has taken it up.
func (r *lateData) settle(w *env, e *client.Entity) {
	y := r.young.Find(e.Slot)
	if y == nil || y.late == 0 {
		return
	}
	y.late = 0
	switch {
	case e.Display == nil:
		raiseLate(w, e, y.at, y.packet, rule.Warning, "pops", "its pose")
	case e.Display.Values.Duration <= 0:
		raiseLate(w, e, y.at, y.packet, rule.Warning, "pops", "its transformation")
	}
}

func raiseLate(w *env, e *client.Entity, at time.Duration, packet int, severity rule.Severity, effect, what string) {
	late := float64((at - e.Born).Milliseconds())
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.LateData, Group: effect, Entity: e.Key, At: at, Size: late, Packets: [3]int{e.SpawnPacket, packet},
	})
	if f != nil {
		f.Entity, f.Severity = e.Key, severity
		f.Message = fmt.Sprintf("%s %s: %s comes %.0f ms after its spawn", e.Title(), effect, what, late)
		f.Numbers = []model.Figure{{Name: "late_ms", Value: late}}
	}
}
