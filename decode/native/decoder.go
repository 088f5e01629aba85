// Package native reads and writes the native stream: JSON messages that say
// what a game's entities do, and need no mapping.
package native

import (
	"cmp"
	"fmt"

	"ticktap/decode/value"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// Decoder decodes one connection. Bad traffic becomes an [event.Trouble].
type Decoder struct {
	doc    value.Doc
	r      reader
	survey survey

	// Events are built here and reused.
	packet     event.Packet
	hello      event.Hello
	snapshot   event.Snapshot
	roundTrip  event.RoundTrip
	input      event.Input
	correction event.Correction
	mark       event.Mark
	seen       event.Seen
}

// New returns a decoder.
func New() *Decoder { return &Decoder{} }

// Clone returns a decoder that goes on from here independently.
func (d *Decoder) Clone() *Decoder { return &Decoder{survey: d.survey} }

// Decode takes the connection's next record. Every Text or Binary record leads
// to one call of emit. The packet is valid only during the call.
func (d *Decoder) Decode(r *record.Record, number int, emit func(*event.Packet)) {
	if !r.IsMessage() {
		return
	}
	p := &d.packet
	*p = event.Packet{
		Number: number, At: r.Time, FromClient: r.Dir == record.ToServer,
		Bytes: cmp.Or(r.WireSize, len(r.Data)), Events: p.Events[:0],
	}
	d.r.reset()
	if root, err := d.doc.ParseJSON(r.Data); err != nil {
		d.r.first, d.r.faults = "not JSON: "+err.Error(), 1
	} else if root.Kind() == value.Object {
		d.message(root)
	}
	p.Name = cmp.Or(p.Name, "message")
	d.finish(emit)
}

// finish adds the packet's mistakes to it, and emits it.
func (d *Decoder) finish(emit func(*event.Packet)) {
	p := &d.packet
	if d.r.faults > 0 {
		detail := fmt.Sprintf("%s (%s): %s", p.Name, p.Dir(), d.r.first)
		if d.r.faults > 1 {
			detail += fmt.Sprintf(", and %d more", d.r.faults-1)
		}
		p.Events = append(p.Events, &event.Trouble{What: event.Undecoded, Detail: detail})
	}
	for _, m := range d.r.speller.found {
		p.Events = append(p.Events, &event.Trouble{What: event.MisspeltKey, Detail: m.String()})
	}
	emit(p)
}
