// Package record defines the unit that taps and importers write and decoders
// read. Records hold raw payloads, so a later ticktap can decode an old file
// better.
package record

import "time"

// Kind says what a record holds. The values are stored in recordings.
type Kind uint8

// The kinds of record. Readers skip kinds that they don't know.
const (
	// Open starts a connection. Data is an [Opening].
	Open Kind = 1
	// Close ends a connection. Data is the reason as text, and may be empty.
	Close Kind = 2
	// Binary is one whole message. For Minecraft it is the packet id and body,
	// decrypted and inflated.
	Binary Kind = 3
	// Text is one whole message that was sent as text.
	Text Kind = 4
	// Opaque is a run of bytes that can't be split into messages, such as an
	// encrypted stream.
	Opaque Kind = 5
	// Gap stands where traffic was lost. Data is a [Loss].
	Gap Kind = 6
	// RoundTrip is a sample of the client's ping. Data is a [Ping].
	RoundTrip Kind = 7
	// Mark starts the segment that Data names, or ends one when Data is empty.
	Mark Kind = 8
	// Setting notes a condition that holds from now on. Data is a [KeyValue].
	Setting Kind = 9
	// Derived is a native-stream message that an external decoder made of the messages before it.
	Derived Kind = 10
	// Seen is one frame of the real client, as the native stream's "seen" message. It was never on the wire.
	Seen Kind = 11
)

// Dir is the way a message travelled.
type Dir uint8

// The two directions. They can index an array of two.
const (
	ToClient Dir = 0
	ToServer Dir = 1
)

// String returns "s2c" or "c2s".
func (d Dir) String() string {
	if d == ToServer {
		return "c2s"
	}
	return "s2c"
}

// MaxData bounds a record's payload. It is twice the largest Minecraft packet.
const MaxData = 16 << 20

// Record is one thing that happened on a tap.
type Record struct {
	// Time counts from the start of the recording, in whole microseconds.
	Time time.Duration
	// Conn numbers connections from 1. A gap, mark or setting with 0 concerns all.
	Conn int
	Kind Kind
	Dir  Dir
	// WireSize is the number of bytes that the message took on the wire, or 0
	// when the source can't tell.
	WireSize int
	// Data is only valid until the call that passed the record returns.
	Data []byte
}

// IsMessage reports whether r is one whole message of the game's own.
func (r *Record) IsMessage() bool { return r.Kind == Text || r.Kind == Binary }

// Sink takes records in order of time.
type Sink interface {
	// Append stores a copy of r.
	Append(r Record) error
}

// Incomplete tells sink that its source is cut short or has lost messages, so that no check
// passes on it. It returns why, for the importer's warnings. A sink that cares has a method of this name.
func Incomplete(sink Sink, why string) string {
	if s, ok := sink.(interface{ Incomplete(why string) }); ok {
		s.Incomplete(why)
	}
	return why
}
