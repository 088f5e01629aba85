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
}

func (*derived) Clone() *derived { return &derived{} }

func (d *derived) Decode(r *record.Record, number int, emit func(*event.Packet)) {
	switch {
	case r.IsMessage():
		d.packet = skipped(r, number)
		emit(&d.packet)
	case r.Kind == record.Derived:
		answer := *r
		answer.Kind = record.Text
		d.native.Decode(&answer, number, func(p *event.Packet) {
			p.Derived = true
			emit(p)
		})
	}
}
