package vanilla

import (
	"fmt"
	"math"
	"strconv"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// badMetadata finds values that the client throws at, or can't draw.
type badMetadata struct{}

func (r *badMetadata) clone() detector { return r }

func (r *badMetadata) onMetadata(w *env, p *event.Packet, e *client.Entity, m *event.Metadata) {
	r.checkMismatches(w, p, e, m)
	if e.Display != nil {
		r.checkNumbers(w, p, e, m)
	} else if m.Set.Has(event.StandPoseFields | client.BoxFields) {
		r.checkShape(w, p, e, m)
	}
}

// onEvent looks at equipment, whose slots the client checks before it looks for the entity.
func (*badMetadata) onEvent(w *env, p *event.Packet, ev event.Event) {
	q, ok := ev.(*event.Equipment)
	if !ok || len(q.BadSlots) == 0 {
		return
	}
	s := model.Sighting{Rule: rule.BadMetadata, Group: "slot", Entity: strconv.Itoa(int(q.ID)), At: p.At, Packets: [3]int{p.Number}}
	if f := w.ledger.Raise(s); f != nil {
		f.Message = fmt.Sprintf("entity %d gets equipment in slot %d, which this version doesn't have: the client throws", q.ID, q.BadSlots[0])
		f.Numbers = []model.Figure{{Name: "slot", Value: float64(q.BadSlots[0])}}
		f.Fix = "Use the slots of the client's version: body came with 1.20.5, and saddle with 1.21.5."
	}
}

// checkShape looks at an armour stand's pose and an interaction's size. A negative size is a box that works.
func (*badMetadata) checkShape(w *env, p *event.Packet, e *client.Entity, m *event.Metadata) {
	for field := range (m.Set & (event.StandPoseFields | client.BoxFields)).Each {
		what, value := "width", m.Width
		if part := m.StandPose.Part(field); part != nil {
			what, value = "pose", part[0]+part[1]+part[2]
		} else if field == event.FieldHeight {
			what, value = "height", m.Height
		}
		if model.Number(value).Known {
			continue
		}
		if f := w.ledger.Raise(badValue(p, e, what)); f != nil {
			f.Message = fmt.Sprintf("%s gets %s that isn't a finite number", e.Title(), prose.A(what))
			f.Numbers = []model.Figure{{Name: "values", Value: 1}}
			f.Fix = "Look for a division by zero, or an arc sine of more than 1, where that value is computed."
		}
		return
	}
}

func (r *badMetadata) onSpawn(w *env, p *event.Packet, e *client.Entity) {
	r.checkPosition(w, p, e, e.Base)
}

func (r *badMetadata) onStated(w *env, p *event.Packet, e *client.Entity, at client.Absolute) {
	r.checkPosition(w, p, e, at.Pos)
}

func badValue(p *event.Packet, e *client.Entity, what string) model.Sighting {
	return model.Sighting{Rule: rule.BadMetadata, Group: what, Entity: e.Key, At: p.At, Packets: [3]int{p.Number}}
}

func (*badMetadata) checkMismatches(w *env, p *event.Packet, e *client.Entity, m *event.Metadata) {
	if len(m.Mismatches) == 0 || e.Kind.Modded {
		return
	}
	// Indices from another version shift every field, and the client throws at the first.
	first := m.Mismatches[0]
	f := w.ledger.Raise(badValue(p, e, first.Field))
	if f == nil {
		return
	}
	where := "which it doesn't have"
	if first.Field != "" {
		where = fmt.Sprintf("where %s takes %s", first.Field, first.Want)
	}
	f.Message = fmt.Sprintf("%s gets a value of type %s at index %d, %s: the client throws", e.Title(), first.Got, first.Index, where)
	f.Numbers = []model.Figure{{Name: "index", Value: float64(first.Index)}, {Name: "values", Value: float64(len(m.Mismatches))}}
	if e.IsStand() {
		f.Fix = "Use the indices of the client's version. An armour stand's flags are at 15 from 1.17, 14 from 1.15, 13 in 1.14, " +
			"11 before that and 10 in 1.8, and its six poses follow them."
	}
}

func (*badMetadata) checkPosition(w *env, p *event.Packet, e *client.Entity, pos event.Vec) {
	if model.Number(pos[0] + pos[1] + pos[2]).Known {
		return
	}
	if f := w.ledger.Raise(badValue(p, e, "position")); f != nil {
		f.Message = e.Title() + " gets a position that isn't a finite number"
		f.Numbers = []model.Figure{{Name: "values", Value: 1}}
		f.Fix = "Look for a division by zero, or a vector of length 0 being normalised. Location#checkFinite tells."
	}
}

// checkNumbers looks at a display's values.
func (*badMetadata) checkNumbers(w *env, p *event.Packet, e *client.Entity, m *event.Metadata) {
	s := badValue(p, e, notNumber(m))
	if s.Group == "" {
		return
	}
	if f := w.ledger.Raise(s); f != nil {
		f.Message = fmt.Sprintf("%s gets %s that isn't a finite number", e.Title(), prose.A(s.Group))
		f.Numbers = []model.Figure{{Name: "values", Value: 1}}
		f.Fix = "Look for a division by zero, or a vector or quaternion of length 0 being normalised, before Display#setTransformation. Vector3f#isFinite and Quaternionf#isFinite tell."
	}
}

// notNumber names the first value in m that can't be drawn. An infinite range or box can.
func notNumber(m *event.Metadata) string {
	bad := func(field event.Fields, sum float64) bool { return m.Set.Has(field) && !model.Number(sum).Known }
	nan := func(field event.Fields, v float64) bool { return m.Set.Has(field) && math.IsNaN(v) }
	t, s, l, r := &m.Translation, &m.Scale, &m.LeftRotation, &m.RightRotation
	switch {
	case bad(event.FieldTranslation, t[0]+t[1]+t[2]):
		return "transformation.translation"
	case bad(event.FieldScale, s[0]+s[1]+s[2]):
		return "transformation.scale"
	case bad(event.FieldLeftRotation, l[0]+l[1]+l[2]+l[3]):
		return "transformation.left_rotation"
	case bad(event.FieldRightRotation, r[0]+r[1]+r[2]+r[3]):
		return "transformation.right_rotation"
	case nan(event.FieldViewRange, m.ViewRange):
		return "view_range value"
	case nan(event.FieldWidth, m.Width), nan(event.FieldHeight, m.Height):
		return "width or height"
	case nan(event.FieldShadowRadius, m.ShadowRadius), nan(event.FieldShadowStrength, m.ShadowStrength):
		return "shadow_radius or shadow_strength"
	}
	return ""
}
