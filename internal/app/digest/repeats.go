package digest

import (
	"strconv"

	"ticktap/model"
	"ticktap/model/event"
)

// A field is one value of metadata that has a short form.
type field struct {
	is   event.Fields
	name string
	// value returns it as numbers, to compare, and text makes those words. Without text it is one number.
	value func(*event.Metadata) event.Quat
	text  func(*event.Metadata) string
}

func three(v event.Vec) event.Quat { return event.Quat{v[0], v[1], v[2]} }

// fields are in the order in which a row shows them.
var fields = [...]field{
	{event.FieldLeftRotation, "left", func(m *event.Metadata) event.Quat { return m.LeftRotation }, func(m *event.Metadata) string { return rotation(m.LeftRotation) }},
	{event.FieldRightRotation, "right", func(m *event.Metadata) event.Quat { return m.RightRotation }, func(m *event.Metadata) string { return rotation(m.RightRotation) }},
	{event.FieldTranslation, "shift", func(m *event.Metadata) event.Quat { return three(m.Translation) }, func(m *event.Metadata) string { return vec(m.Translation) }},
	{event.FieldScale, "scale", func(m *event.Metadata) event.Quat { return three(m.Scale) }, func(m *event.Metadata) string { return vec(m.Scale) }},
	{event.FieldContent, "", func(m *event.Metadata) event.Quat {
		return event.Quat{float64(m.ContentHash >> 32), float64(m.ContentHash << 32 >> 32)}
	}, func(m *event.Metadata) string { return `"` + m.Content + `"` }},
	{event.FieldDuration, "duration", func(m *event.Metadata) event.Quat { return event.Quat{float64(m.Duration)} }, nil},
	{event.FieldTeleportDuration, "teleport_duration", func(m *event.Metadata) event.Quat { return event.Quat{float64(m.TeleportDuration)} }, nil},
	{event.FieldStartDelay, "start", func(m *event.Metadata) event.Quat { return event.Quat{float64(m.StartDelay)} }, nil},
}

// transformFields is how many of the first fields make the transform.
const transformFields = 4

// metadata returns nothing unless a field has a short form.
func metadata(m *event.Metadata, repeated event.Fields) (all []Value) {
	rest := *m
	for _, f := range fields {
		if !m.Set.Has(f.is) {
			continue
		}
		text := round(f.value(m)[0])
		if f.text != nil {
			text = f.text(m)
		}
		all, rest.Set = append(all, Value{f.name, text, repeated.Has(f.is)}), rest.Set&^f.is
	}
	if len(all) > 0 && (rest.Set != 0 || len(m.Mismatches) > 0) {
		all = append(all, Value{Text: plain(&rest)})
	}
	return all
}

// Repeats are the values of an event that its entity already had.
type Repeats struct {
	fields          event.Fields
	pos, yaw, pitch bool
}

// Memory has what each entity was last sent. The zero value is ready.
type Memory struct{ sent map[int32]*sent }

type sent struct {
	known  event.Fields
	values [len(fields)]event.Quat
	pos    model.Point
	look   *event.Look
}

// See takes the next event, which w has been given, and returns what it repeats.
func (m *Memory) See(e event.Event, w model.World) (r Repeats) {
	id, ok := event.Subject(e)
	if !ok {
		return r
	}
	if m.sent == nil {
		m.sent = map[int32]*sent{}
	}
	s := m.sent[id]
	if spawn, isNew := e.(*event.Spawn); isNew {
		m.sent[id] = &sent{pos: model.At(spawn.Pos), look: new(spawn.Look)}
		return r
	} else if s == nil {
		s = recall(id, w)
		m.sent[id] = s
	}
	turn := func(l event.Look) {
		if s.look != nil {
			r.yaw, r.pitch = s.look.Yaw == l.Yaw, s.look.Pitch == l.Pitch
		}
		s.look = &l
	}
	place := func(pos event.Vec, l event.Look) {
		r.pos, s.pos = s.pos.Known && s.pos.Vec == pos, model.At(pos)
		turn(l)
	}
	switch e := e.(type) {
	case *event.Move:
		if e.HasPos {
			s.pos = model.Point{}
		}
		if e.HasLook {
			turn(e.Look)
		}
	case *event.Sync:
		place(e.Pos, e.Look)
	case *event.Teleport:
		if place(e.Pos, e.Look); e.Relative != 0 {
			s.pos, s.look = model.Point{}, nil
		}
	case *event.Metadata:
		r.fields = s.take(e)
	}
	return r
}

// recall starts from the transform that a display is heading for. A packet changes that only at the next tick.
func recall(id int32, w model.World) *sent {
	s := &sent{}
	if e, _ := w.Entity(strconv.Itoa(int(id))); e.Display != nil && e.Display.Shown && !e.Display.Partial {
		m := event.Metadata{Transform: event.Transform(e.Display.To)}
		for _, f := range fields[:transformFields] {
			m.Set |= f.is
		}
		s.take(&m)
	}
	return s
}

func (s *sent) take(m *event.Metadata) (repeated event.Fields) {
	for i, f := range fields {
		if !m.Set.Has(f.is) {
			continue
		}
		if s.known.Has(f.is) && s.values[i] == f.value(m) {
			repeated |= f.is
		}
		s.known, s.values[i] = s.known|f.is, f.value(m)
	}
	if m.Partial {
		s.known &= m.Set
	}
	return repeated
}
