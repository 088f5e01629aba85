package replay

import (
	"ticktap/model/event"
	"ticktap/replay/record"
)

// decoder turns one connection's records into packets.
type decoder interface {
	decode(r *record.Record, number int, emit func(*event.Packet))
	clone() decoder
}

// protocolDecoder is what each protocol's package provides.
type protocolDecoder[D any] interface {
	Decode(r *record.Record, number int, emit func(*event.Packet))
	Clone() D
}

// adapted lets a protocol's Clone return its own type.
type adapted[D protocolDecoder[D]] struct{ inner D }

func adapt[D protocolDecoder[D]](d D) decoder { return adapted[D]{d} }

func (a adapted[D]) decode(r *record.Record, number int, emit func(*event.Packet)) {
	a.inner.Decode(r, number, emit)
}

func (a adapted[D]) clone() decoder { return adapt(a.inner.Clone()) }
