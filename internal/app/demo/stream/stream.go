// Package stream is the server and client of the demo scenes that speak the
// native stream over WebSocket. It shares no code with the decoder or the
// model, so each checks the other.
package stream

import "time"

const tickRate = 30

// tickTime returns when a tick falls, counted from the first.
func tickTime(tick int) time.Duration {
	return (time.Duration(tick) * time.Second / tickRate).Truncate(time.Microsecond)
}

// Script is what happens in a scene. It goes on for as long as it is asked to.
type Script struct {
	// newWorld runs once for each connection.
	newWorld func() world
	// route is where the client takes its player. Without one, it only watches.
	route []leg
}

// world returns every entity that exists. It is called once for each tick, in order.
type world func(tick int) []entity

// role is the server or the client. It has no clock and no socket, so it acts
// the same live and on the virtual clock.
type role interface {
	// ticking reports whether the role wants tick called at the tick rate.
	ticking() bool
	// tick returns the messages to send.
	tick() ([][]byte, error)
	hear(message []byte) error
}
