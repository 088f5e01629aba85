// Package decode says what a decoder is. Its subpackages turn records into
// events, one for each protocol, with no I/O and no clock.
package decode

import (
	"ticktap/model/event"
	"ticktap/replay/record"
)

// Decoder turns one connection's records into packets. D is the type of its clones.
type Decoder[D any] interface {
	// Decode takes the next record. A packet is valid only during the call of emit.
	Decode(r *record.Record, number int, emit func(*event.Packet))
	// Clone returns a decoder that goes on from here independently.
	Clone() D
}

// Any is a [Decoder] of any protocol.
type Any interface {
	Decode(r *record.Record, number int, emit func(*event.Packet))
	Clone() Any
}

// Wrap makes an [Any] of a decoder whose Clone returns its own type.
func Wrap[D Decoder[D]](d D) Any { return wrapped[D]{d} }

// As returns the decoder that was given to [Wrap], if it is a D.
func As[D Decoder[D]](a Any) (D, bool) {
	w, ok := a.(wrapped[D])
	return w.inner, ok
}

type wrapped[D Decoder[D]] struct{ inner D }

func (w wrapped[D]) Decode(r *record.Record, number int, emit func(*event.Packet)) {
	w.inner.Decode(r, number, emit)
}

func (w wrapped[D]) Clone() Any { return Wrap(w.inner.Clone()) }
