// Package harness runs a demo's server and client, in real time or on a virtual
// clock. It knows no game: a message is only bytes.
package harness

import "time"

// Peer is the server or the client. It has no clock and no socket, so it acts
// the same live and on the virtual clock.
type Peer interface {
	// Ticking reports whether the peer wants Tick called at the tick rate.
	Ticking() bool
	// FirstTick is when the first tick should fall, counted from now. It may be in the past.
	FirstTick() time.Duration
	// Tick returns the messages to send.
	Tick() ([][]byte, error)
	// Hear takes a message from the other peer and returns the answers.
	Hear(message []byte) ([][]byte, error)
	// Finished reports whether the peer wants to hang up.
	Finished() bool
}

// pace has ticks due at fixed times, so that a late one doesn't delay the rest.
type pace struct{ rate, ticks int }

// due returns when the next tick falls, counted from the first.
func (p pace) due() time.Duration {
	return (time.Duration(p.ticks) * time.Second / time.Duration(p.rate)).Truncate(time.Microsecond)
}
