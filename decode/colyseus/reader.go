package colyseus

import (
	"cmp"

	"ticktap/decode/message"
	"ticktap/decode/value"
	"ticktap/replay/record"
)

// stateEvent names the message that holds the whole state.
const stateEvent = "$state"

// Reader is the [message.Reader] of a room.
type Reader struct {
	room    room
	doc     value.Doc
	message message.Message
}

// NewReader returns a [*Reader]. It yields room messages under their type, and
// the whole state as [stateEvent] after every change.
func NewReader(o record.Opening) message.Reader { return &Reader{room: newRoom(o)} }

// Resume is [Decoder.Resume] for readers. It ignores those of other framings.
func (r *Reader) Resume(earlier message.Reader) {
	if e, ok := earlier.(*Reader); ok {
		r.room.resume(&e.room)
	}
}

// Clone implements [message.Reader].
func (r *Reader) Clone() message.Reader { return &Reader{room: r.room.clone()} }

// Read implements [message.Reader].
func (r *Reader) Read(rec *record.Record, yield func(*message.Message)) error {
	f, err := r.room.read(rec)
	m := &r.message
	*m = message.Message{FromClient: rec.Dir == record.ToServer, Event: f.name, Socket: r.room.session}
	var treeErr error
	switch {
	case f.applied:
		m.Event, m.Millis, m.HasTime = stateEvent, float64(f.millis), f.timed
		m.Root, treeErr = r.room.state.Tree(&r.doc)
	case err != nil, f.code != codeData && f.code != codeRequest && f.code != codeBytes:
		return err
	case f.code == codeBytes:
		r.doc.Reset()
		r.doc.Bytes(f.body)
		m.Root, treeErr = r.doc.Root()
	case len(f.body) > 0:
		// Colyseus shares no records between messages, so each gets a parser of its own.
		parser := message.Parser{Codec: message.MessagePack}
		m.Root, treeErr = parser.Parse(f.body, false)
	}
	if treeErr == nil {
		yield(m)
	}
	return cmp.Or(err, treeErr)
}
