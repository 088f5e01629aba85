package game

import (
	"ticktap/decode/colyseus"
	"ticktap/decode/message"
	"ticktap/decode/socketio"
	"ticktap/replay/record"
)

// Detect tells a connection's framing from its request and its first message.
func Detect(o record.Opening, first *record.Record) message.Framing {
	if socketio.Recognise(o, first) {
		return message.SocketIO
	}
	if colyseus.Recognise(o, first) {
		return message.Colyseus
	}
	return message.Plain
}

// NewReader returns the reader for a connection. An empty framing or codec is detected.
func NewReader(o record.Opening, first *record.Record, framing message.Framing, codec message.Codec) message.Reader {
	if framing == "" {
		framing = Detect(o, first)
	}
	switch framing {
	case message.SocketIO:
		return socketio.NewReader()
	case message.Colyseus:
		return colyseus.NewReader(o)
	}
	return message.NewPlain(codec)
}
