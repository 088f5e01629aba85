// Package stream is the server and client of the demo scenes that speak the
// native stream over WebSocket. It shares no code with the decoder or the
// model, so each checks the other.
package stream

import "time"

const tickRate = 30

// Script is what happens in a scene. It goes on for as long as it is asked to.
type Script struct {
	// newWorld runs once for each connection.
	newWorld func() world
	// route is where the client takes its player. Without one, it only watches.
	route []leg
}

// world returns every entity that exists. It is called once for each tick, in order.
type world func(tick int) []entity

// prompt is what the server and the client share as peers: each ticks as soon
// as it can, and stays until the connection closes.
type prompt struct{}

func (prompt) FirstTick() time.Duration { return 0 }
func (prompt) Finished() bool           { return false }
