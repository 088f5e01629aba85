// Package message is what every framing of a WebSocket game comes down to: a
// named tree of values. Mappings and guesses are written against it.
package message

import (
	"ticktap/decode/value"
	"ticktap/replay/record"
)

// Message is one message of the game's own, out of its framing. It is valid
// only until the call that passed it returns.
type Message struct {
	FromClient bool
	// Event is a Socket.IO event or a Colyseus message type, and Namespace is Socket.IO's.
	Event, Namespace string
	// Root is the message, or an event's first argument. Args is the array of all its arguments, if it has any.
	Root, Args value.Value
	// Socket is the id by which the framing knows this client, once it has told.
	Socket string
	// Millis is the server's time, if the framing has HasTime.
	Millis  float64
	HasTime bool
}

// Reader takes one connection's messages out of their framing.
type Reader interface {
	// Read yields the messages that a Text or Binary record completes, which may
	// be none. An error means that the record ought to have been understood.
	Read(r *record.Record, yield func(*Message)) error
	// Clone returns a reader that goes on from here independently.
	Clone() Reader
}

// Framing is a way to carry messages. The zero value is to detect it.
type Framing string

// The framings.
const (
	Plain    Framing = "plain"
	SocketIO Framing = "socketio"
	Colyseus Framing = "colyseus"
)

// Codec is a way to write values. The zero value is to detect it in each message.
type Codec string

// The codecs.
const (
	JSON        Codec = "json"
	MessagePack Codec = "msgpack"
	Protobuf    Codec = "protobuf"
)
