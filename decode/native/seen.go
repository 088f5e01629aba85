package native

import (
	"ticktap/decode/value"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// DecodeSeen takes a [record.Seen]. Its packet was never on the game's wire, so it is derived and has no size.
func (d *Decoder) DecodeSeen(r *record.Record, number int, emit func(*event.Packet)) {
	p := &d.packet
	*p = event.Packet{Number: number, At: r.Time, FromClient: true, Derived: true, Name: d.seen.Kind(), Events: p.Events[:0]}
	d.r.reset()
	if root, err := d.doc.ParseJSON(r.Data); err != nil {
		d.r.first, d.r.faults = "not JSON: "+err.Error(), 1
	} else {
		d.add(&d.seen, d.readSeen(root))
	}
	d.finish(emit)
}

// readSeen keeps the entities that are sound. A frame whose time is unknown is of no use.
func (d *Decoder) readSeen(root value.Value) bool {
	s, before := &d.seen, d.r.faults
	*s = event.Seen{Entities: s.Entities[:0]}
	if ago := root.Get("ago"); ago.Given() {
		s.Ago = ago.Float()
		if inRange := s.Ago >= 0 && s.Ago <= float64(event.MaxAgo.Milliseconds()); !isNumber(ago) || !inRange {
			d.r.wrong(ago, "from 0 to 60000 milliseconds")
		}
	}
	if resumed := root.Get("resumed"); resumed.Given() {
		s.Resumed = d.r.boolean(resumed)
	}
	list := d.r.list(root.Get("seen"))
	if d.r.faults > before {
		return false
	}
	for _, v := range list.Members() {
		if e, sound := d.r.seenEntity(list, v); sound {
			s.Entities = append(s.Entities, e)
		}
	}
	return true
}

func (r *reader) seenEntity(list, v value.Value) (e event.SeenEntity, sound bool) {
	id, pos := v.Get("id"), v.Get("pos")
	before := r.faults
	r.within = v
	if e.ID = r.optionalID(id); e.ID == "" || !pos.Given() {
		r.wrongItem(list, v, `objects with an "id" and a "pos"`)
	} else {
		e.Pos, _ = r.position(pos)
	}
	if local := v.Get("local"); local.Given() {
		e.Local = r.boolean(local)
	}
	r.within = value.Value{}
	return e, r.faults == before
}
