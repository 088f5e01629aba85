package native

import (
	"ticktap/decode/value"
	"ticktap/model/event"
)

// readSnapshot keeps all that is sound. With a bad stamp the snapshot is unstamped.
func (d *Decoder) readSnapshot(m *message) bool {
	s, before := &d.snapshot, d.r.faults
	*s = event.Snapshot{Entities: s.Entities[:0], Removed: s.Removed[:0]}
	stamp, unit := m.tick, event.Ticks
	if !stamp.Given() && present(m.time) {
		stamp, unit = m.time, event.Millis
	}
	if present(stamp) {
		if at := d.r.number(stamp); d.r.faults == before {
			s.Stamp, s.Unit = at, unit
		}
	}
	for _, v := range d.r.list(m.entities).Members() {
		s.Entities = append(s.Entities, event.Update{})
		if last := len(s.Entities) - 1; !d.r.entity(v, &s.Entities[last]) {
			s.Entities = s.Entities[:last]
		}
	}
	for _, v := range d.r.list(m.removed).Members() {
		if id := d.r.strings.Text(v); id != "" {
			s.Removed = append(s.Removed, id)
		} else {
			d.r.wrongItem(m.removed, v, "ids")
		}
	}
	return d.r.faults == before || s.Unit != event.Unstamped || len(s.Entities)+len(s.Removed) > 0
}

// entity fills u, and reports whether all of it is sound: half an update
// could put an entity where it never was.
func (r *reader) entity(v value.Value, u *event.Update) bool {
	if v.Kind() != value.Object {
		r.fault(func() string { return `"entities" must hold objects, not ` + describe(v) })
		return false
	}
	before := r.faults
	r.within = v
	for _, field := range v.Members() {
		r.field(field, u)
	}
	r.within = value.Value{}
	if u.ID == "" && r.faults == before {
		r.fault(func() string { return `an entity has no "id"` })
	}
	return r.faults == before
}

func (r *reader) field(v value.Value, u *event.Update) {
	var part event.Parts
	key := v.Key()
	// Serialisers write null for a field that isn't set. It means something only for these two.
	if !v.Given() && string(key) != "parent" && string(key) != "mode" {
		return
	}
	switch string(key) {
	case "id":
		u.ID = r.optionalID(v)
	case "type":
		u.Type, part = r.name(v), event.PartType
	case "label":
		u.Label, part = r.name(v), event.PartLabel
	case "pos":
		u.Pos, part = r.position(v)
	case "rot":
		var q event.Quat
		r.numbers(v, q[:], 4, "4 numbers (x, y, z, w)")
		u.SetRotation(q)
	case "vel":
		u.Vel, part = r.vector(v), event.PartVel
	case "angvel":
		r.numbers(v, u.AngVel[:], 3, "3 numbers")
		part = event.PartAngVel
	case "parent":
		u.Parent, part = r.optionalID(v), event.PartParent
	case "in_world":
		u.InWorld = r.boolean(v)
	case "teleport":
		u.Teleport, part = r.count(v), event.PartTeleport
	case "body":
		u.Body, part = r.boolean(v), event.PartBody
	case "ack":
		u.Ack, part = r.count(v), event.PartAck
	case "mode":
		u.Mode, part = r.name(v), event.PartMode
	default:
		r.speller.checkMember(r.within, v, &entityKeys)
	}
	u.Set |= part
}
