// Package digest says in a few words what an event changed: in blocks and degrees, and rounded.
package digest

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"ticktap/model"
	"ticktap/model/event"
)

// Value is one thing that an event states. Its name and text may come from the game.
type Value struct {
	Name, Text string
	// Repeated is true if the entity is known to have had this value already.
	Repeated bool
}

// Noun returns what a list of packets calls e, in the singular.
func Noun(e event.Event) string {
	const transform = event.FieldTranslation | event.FieldScale | event.FieldLeftRotation | event.FieldRightRotation
	switch e := e.(type) {
	case *event.Move:
		if e.HasLook && !e.HasPos {
			return "look"
		}
	case *event.Metadata:
		if e.Set.Has(transform) {
			return "transform"
		}
		return "data update"
	case *event.Passengers:
		return "passenger list"
	case *event.Equipment:
		return "equipment change"
	}
	return strings.ReplaceAll(e.Kind(), "_", " ")
}

// Values returns what e states, with the changed values first. Of a snapshot, it prefers the given entity.
func Values(e event.Event, repeats Repeats, entity string) []Value {
	var all []Value
	add := func(name, text string, repeated bool) { all = append(all, Value{name, text, repeated}) }
	place := func(pos event.Vec, look event.Look) {
		add("to", vec(pos), repeats.pos)
		all = append(all, looks(look, repeats)...)
	}
	switch e := e.(type) {
	case *event.Move:
		if step := stepOf(e); e.HasPos {
			add("by", vec(step), step == event.Vec{})
		}
		if e.HasLook {
			all = append(all, looks(e.Look, repeats)...)
		}
	case *event.Spawn:
		add("", e.Type.Name, false)
		place(e.Pos, e.Look)
	case *event.Sync:
		place(e.Pos, e.Look)
	case *event.Teleport:
		if e.Relative == 0 {
			place(e.Pos, e.Look)
		}
	case *event.Velocity:
		add("velocity", vec(e.Vel), false)
	case *event.HeadTurn:
		add("head", degrees(e.Yaw), false)
	case *event.Metadata:
		all = metadata(e, repeats.fields)
	case *event.Snapshot:
		all = snapshot(e, entity)
	}
	if len(all) == 0 {
		return []Value{{Text: plain(e)}}
	}
	changed := slices.DeleteFunc(slices.Clone(all), func(v Value) bool { return v.Repeated })
	return append(changed, slices.DeleteFunc(all, func(v Value) bool { return !v.Repeated })...)
}

func stepOf(m *event.Move) (step event.Vec) {
	legs := m.Steps
	if len(legs) == 0 {
		legs = []event.DeltaStep{{Delta: m.Delta}}
	}
	for _, leg := range legs {
		for axis, d := range leg.Delta {
			step[axis] += float64(d) / event.DeltaScale
		}
	}
	return step
}

func looks(l event.Look, repeats Repeats) []Value {
	return []Value{{"yaw", degrees(l.Yaw), repeats.yaw}, {"pitch", degrees(l.Pitch), repeats.pitch}}
}

// snapshot describes the wanted entity's update, or else the first few.
func snapshot(s *event.Snapshot, entity string) (all []Value) {
	const most = 8 // more than a row has room for
	updates := s.Entities[:min(len(s.Entities), most)]
	if i := slices.IndexFunc(s.Entities, func(u event.Update) bool { return u.ID == entity }); i >= 0 {
		updates = s.Entities[i : i+1]
	}
	if len(s.Removed) > 0 {
		all = append(all, Value{Name: "removed", Text: strings.Join(s.Removed[:min(len(s.Removed), most)], " ")})
	}
	for i := range updates {
		all = append(all, Value{Name: updates[i].ID, Text: update(&updates[i])})
	}
	return append(all, Value{Name: "stamp", Text: round(s.Stamp)})
}

func update(u *event.Update) string {
	var words []string
	if u.Set&event.PartPos == event.PartPos {
		words = append(words, vec(u.Pos))
	} else {
		for axis, part := range []event.Parts{event.PartX, event.PartY, event.PartZ} {
			if u.Set.Has(part) {
				words = append(words, "xyz"[axis:axis+1], round(u.Pos[axis]))
			}
		}
	}
	if q := u.Rot; u.Set.Has(event.PartRot) {
		for i := range q {
			q[i] *= 1 + u.RotExcess // as it was sent
		}
		words = append(words, "turn", rotation(q))
	}
	if u.Set.Has(event.PartParent) {
		words = append(words, "parent", cmp.Or(u.Parent, "none"))
	}
	return strings.Join(words, " ")
}

// round gives two decimals at most. A number that would look like 0, and isn't, gets four.
func round(v float64) string {
	switch size := math.Abs(v); {
	case size < 0.00005:
		return "0"
	case size < 0.005:
		return fixed(v, 4)
	case size < 1e15:
		return fixed(v, 2)
	}
	return strconv.FormatFloat(v, 'g', 3, 64)
}

func fixed(v float64, decimals int) string {
	scale := math.Pow10(decimals)
	return strconv.FormatFloat(math.Round(v*scale)/scale, 'f', -1, 64)
}

func vec(v event.Vec) string { return round(v[0]) + " " + round(v[1]) + " " + round(v[2]) }

func degrees(v float64) string { return round(math.Round(v*10)/10) + "°" }

// Turn returns a rotation as an axis whose length is the angle in degrees, up to 180. It is unknown for a quaternion of 0.
func Turn(q event.Quat) model.Point {
	if q == (event.Quat{}) {
		return model.Point{}
	}
	return model.At(model.Arc(event.NoRotation, q).Mul(180 / math.Pi))
}

// rotation gives an angle and its axis. A quaternion that is no rotation stays as it is, because that is the fault.
func rotation(q event.Quat) string {
	const slack = 0.02 // of a quaternion's length, which allows for numbers that were typed in
	turn, length := Turn(q), math.Hypot(event.Vec(q[:3]).Len(), q[3])
	if !turn.Known || math.Abs(length-1) > slack {
		return "quaternion " + vec(event.Vec(q[:3])) + " " + round(q[3])
	}
	angle := turn.Len()
	if angle < 0.05 {
		return degrees(0)
	}
	for axis, v := range turn.Vec {
		if math.Abs(v) > 0.9999*angle {
			return degrees(v) + " " + "xyz"[axis:axis+1]
		}
	}
	return degrees(angle) + " about " + vec(turn.Mul(1/angle))
}
