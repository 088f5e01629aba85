package colyseus

import (
	"cmp"
	"fmt"

	"ticktap/model/event"
	"ticktap/replay/record"
)

// Decoder decodes one connection, and finds the entities in its state.
type Decoder struct {
	room     room
	entities entities
	greeted  bool
	ack      int64

	// Events are built here and reused.
	packet   event.Packet
	hello    event.Hello
	snapshot event.Snapshot
	inputs   []event.Input
}

// New returns a decoder.
func New(o record.Opening) *Decoder { return &Decoder{room: newRoom(o), entities: newEntities()} }

// Resume takes over what an earlier socket of the same [Room] was told of the
// state's types, which a reconnecting client isn't told again.
func (d *Decoder) Resume(earlier *Decoder) {
	if earlier != nil {
		d.room.resume(&earlier.room)
	}
}

// Clone returns a decoder that goes on from here independently.
func (d *Decoder) Clone() *Decoder {
	return &Decoder{room: d.room.clone(), entities: d.entities.clone(), greeted: d.greeted, ack: d.ack}
}

// Decode takes the connection's next record. Every Text or Binary record leads
// to one call of emit. The packet is valid only during the call.
func (d *Decoder) Decode(r *record.Record, number int, emit func(*event.Packet)) {
	if r.Kind == record.Gap {
		d.forget()
	}
	if !r.IsMessage() {
		return
	}
	f, err := d.room.read(r)
	p := &d.packet
	*p = event.Packet{
		Number: number, At: r.Time, FromClient: r.Dir == record.ToServer,
		Bytes: cmp.Or(r.WireSize, len(r.Data)), Name: f.name, Events: p.Events[:0],
	}
	if !d.greeted || f.code == codeJoin && !p.FromClient {
		d.hello = event.Hello{Client: "colyseus", Quiet: true, Decoding: d.room.decoding, TickRate: d.room.tickRate, Self: d.room.session}
		d.greeted, p.Events = true, append(p.Events, &d.hello)
	}
	if f.applied {
		d.readSnapshot(&f)
		p.Events = append(p.Events, &d.snapshot)
	}
	d.inputs = d.inputs[:0]
	for i := range f.inputs {
		d.inputs = append(d.inputs, event.Input{Number: d.room.input - f.inputs + 1 + i})
	}
	for i := range d.inputs {
		p.Events = append(p.Events, &d.inputs[i])
	}
	if err != nil {
		p.Events = append(p.Events, &event.Trouble{What: event.Undecoded, Detail: fmt.Sprintf("%.64s (%v): %v", p.Name, r.Dir, err)})
	}
	emit(p)
}

func (d *Decoder) readSnapshot(f *frame) {
	s := &d.snapshot
	*s = event.Snapshot{Entities: s.Entities[:0], Removed: s.Removed[:0]}
	d.entities.update(d.room.state, f.code == codeState, s)
	if !f.timed {
		return
	}
	s.Stamp, s.Unit = float64(f.millis), event.Millis
	// Inputs count from 1, so an ack of 0 acknowledges nothing.
	self := d.room.session
	if f.ack == 0 || !d.entities.taken[self] {
		return
	}
	fresh := f.ack != d.ack
	d.ack = f.ack
	for i := range s.Entities {
		if u := &s.Entities[i]; u.ID == self {
			u.Ack, u.Set = f.ack, u.Set|event.PartAck
			return
		}
	}
	if fresh {
		s.Entities = append(s.Entities, event.Update{ID: self, Set: event.PartAck, Ack: f.ack})
	}
}

// forget drops what lost traffic may have outdated.
func (d *Decoder) forget() {
	d.room.counted = false
	if d.room.state != nil {
		d.room.state.ForgetNumbers()
	}
	for ref, e := range d.entities.byRef {
		e.last = event.Update{ID: e.last.ID}
		d.entities.byRef[ref] = e
	}
}
