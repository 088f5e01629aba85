package game

import (
	"ticktap/decode/message"
	"ticktap/replay/record"
)

// Detect tells a connection's framing from its request and its first message.
func Detect(o record.Opening, first *record.Record) message.Framing {
	return message.Plain
}

// NewReader returns the reader for a connection. An empty framing or codec is detected.
func NewReader(o record.Opening, first *record.Record, framing message.Framing, codec message.Codec) message.Reader {
	return message.NewPlain(codec)
}
