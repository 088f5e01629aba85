// Package vixen decodes the WebSocket transport of the Vixen engine: its session
// messages, and its bit-packed, delta-coded snapshots.
package vixen

import "ticktap/replay/record"

// The first byte of a frame.
const (
	frameSession = iota
	frameGoodbye
	frameKeepAlive
	frameGreeting
)

// The kinds of session message.
const (
	sessionJoin = iota + 1
	sessionWelcome
	sessionRefusal
	sessionPing
	sessionPong
	sessionUser
)

// The names of the frames that are read.
const (
	nameGreeting  = "greeting"
	nameKeepAlive = "keep_alive"
	nameJoin      = "join"
	nameWelcome   = "welcome"
	namePing      = "ping"
	namePong      = "pong"
	nameSnapshot  = "snapshot"
	nameOther     = "message"
)

// userNames are the kinds of a user message, by number.
var userNames = [...]string{nameOther, nameSnapshot, "rpc", "broadcast", "input"}

// Names returns the names that a packet can have.
func Names() []string {
	return append([]string{nameGreeting, nameKeepAlive, "goodbye", nameJoin, nameWelcome, "refusal", namePing, namePong}, userNames[:]...)
}

// frame is one WebSocket message, read as far as its fixed fields.
type frame struct {
	name string
	// number is a welcome's player, a ping's id, or the upper half of a join's content hash.
	number uint32
	// tick is the sender's, if hasTick.
	tick    uint32
	hasTick bool
	rest    reader
}

func readFrame(m *record.Record) frame {
	f := frame{name: nameOther, rest: reader{data: m.Data}}
	if m.Kind != record.Binary {
		return f
	}
	switch r := &f.rest; r.bits(8) {
	case frameSession:
		r.bits(8) // the channel, which the game picks
		f.readSession(m.Dir == record.ToServer)
	case frameGoodbye:
		f.name = "goodbye"
	case frameKeepAlive:
		if r.bits(8) == 0 {
			f.name = nameKeepAlive
		}
	case frameGreeting:
		f.name, f.number = nameGreeting, r.bits(32)
	}
	return f
}

func (f *frame) readSession(fromClient bool) {
	switch r, kind := &f.rest, f.rest.bits(8); {
	case kind == sessionJoin && fromClient:
		r.varint() // the protocol
		r.bits(32)
		f.name, f.number = nameJoin, r.bits(32)
		r.skipBlob()
		r.skipBlob()
	case kind == sessionWelcome && !fromClient:
		f.name, f.number, f.tick, f.hasTick = nameWelcome, r.varint(), r.bits(32), true
		r.skipBlob()
		r.skipBlob()
	case kind == sessionRefusal:
		f.name = "refusal"
	case kind == sessionPing:
		f.name, f.number, f.tick, f.hasTick = namePing, r.bits(32), r.bits(32), true
	case kind == sessionPong:
		f.name, f.number, f.tick, f.hasTick = namePong, r.bits(32), r.bits(32), true
	case kind == sessionUser:
		if user := r.bits(8); int(user) < len(userNames) {
			f.name = userNames[user]
		}
		if f.name == nameSnapshot && !fromClient {
			f.tick, f.hasTick = r.bits(32), true
		}
	}
}

// whole reports whether the fixed fields were all of the message.
func (f *frame) whole() bool { return !f.rest.bad && f.rest.left() == 0 }

// Precedes reports whether m is a frame that Vixen sends before its session begins. That alone proves nothing.
func Precedes(m *record.Record) bool {
	f := readFrame(m)
	return f.whole() && (f.name == nameGreeting || f.name == nameKeepAlive)
}

// Begins reports whether m is a join, or the welcome that a capture of only the server's side starts with.
func Begins(m *record.Record) bool {
	f := readFrame(m)
	return f.whole() && (f.name == nameJoin || f.name == nameWelcome)
}

// counter turns the server's ticks, which wrap at 32 bits, into a count that doesn't.
type counter struct {
	started bool
	count   int64
}

func (c *counter) widen(tick uint32) int64 {
	if !c.started {
		c.started, c.count = true, int64(tick)
	}
	c.count += int64(int32(tick - uint32(c.count)))
	return c.count
}
