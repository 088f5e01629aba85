package game

import (
	"ticktap/decode"
	"ticktap/decode/colyseus"
	"ticktap/decode/internal/vixen"
	"ticktap/decode/mapping"
	"ticktap/decode/message"
	"ticktap/decode/native"
	"ticktap/decode/value"
	"ticktap/replay/record"
)

// IsNative reports whether a message can only be the native stream's.
func IsNative(m *message.Message) bool {
	if m.FromClient || m.Event != "" {
		return false
	}
	first := m.Root.Get("entities").Index(0)
	stamped := m.Root.Get("tick").Given() || m.Root.Get("time").Given()
	placesEntity := first.Get("id").Given() && first.Get("pos").Kind() == value.Array
	return m.Root.Get("ticktap").Given() || stamped && placesEntity
}

func startsNative(first *record.Record) bool {
	var doc value.Doc
	root, _ := doc.ParseJSON(first.Data)
	return IsNative(&message.Message{FromClient: first.Dir == record.ToServer, Root: root})
}

// startsPacked reports whether a game speaks MessagePack, which the native stream never does.
func startsPacked(first *record.Record) bool {
	if first.Kind != record.Binary {
		return false
	}
	root, _ := (&message.Parser{Codec: message.MessagePack}).Parse(first.Data, false)
	return root.Kind() == value.Object || root.Kind() == value.Array
}

// choose picks the protocol. The user's mapping wins over all; a guess only stands in where nothing else fits.
func (d *Decoder) choose(first *record.Record) decode.Any {
	if d.mayBeVixen() && BeginsVixen(first) {
		return decode.Wrap(vixen.New(d.vixen))
	}
	m, framing := d.mapping, Detect(d.opening, first)
	needsNoMapping := func() bool { return d.opening.External || framing == message.Colyseus || startsNative(first) }
	if m != nil && m.Guessed && needsNoMapping() {
		m = nil
	}
	switch {
	case m != nil:
		reader := NewReader(d.opening, first, m.Framing, m.Codec)
		room, isRoom := reader.(*colyseus.Reader)
		if earlier, ok := decode.As[*mapping.Decoder](d.earlier); ok && isRoom {
			room.Resume(earlier.Reader())
		}
		mapped := mapping.NewDecoder(m, reader)
		mapped.SetProto(d.proto)
		return decode.Wrap(mapped)
	case d.opening.External:
		return decode.Wrap(&derived{})
	case framing == message.Colyseus:
		room := colyseus.New(d.opening)
		if earlier, ok := decode.As[*colyseus.Decoder](d.earlier); ok {
			room.Resume(earlier)
		}
		return decode.Wrap(room)
	case framing == message.SocketIO || startsPacked(first):
		return decode.Wrap(&unread{reader: NewReader(d.opening, first, framing, ""), plain: framing == message.Plain})
	}
	d.unproven = true
	return decode.Wrap(native.New())
}
