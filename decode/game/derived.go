package game

import (
	"ticktap/decode/native"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// derived reads an external decoder's answers, and only counts the game's own messages.
type derived struct {
	native native.Decoder
	packet event.Packet
	// An answer has the size of the last message from its side, because the answer itself was never on the wire.
	// uncharged is the bytes that no answer has had yet, so that none is charged twice.
	last, uncharged [2]int
}

func (d *derived) Clone() *derived { return &derived{last: d.last, uncharged: d.uncharged} }

func (d *derived) Decode(r *record.Record, number int, emit func(*event.Packet)) {
	side := min(r.Dir, record.ToServer)
	switch {
	case r.IsMessage():
		d.packet = skipped(r, number)
		d.last[side] = d.packet.Bytes
		d.uncharged[side] += d.packet.Bytes
		emit(&d.packet)
	case r.Kind == record.Derived:
		answer := *r
		answer.Kind = record.Text
		d.native.Decode(&answer, number, func(p *event.Packet) {
			p.Derived, p.Bytes = true, min(d.last[side], d.uncharged[side])
			d.uncharged[side] -= p.Bytes
			emit(p)
		})
	}
}
