package serve

import (
	"bytes"
	"context"
	"regexp"
	"time"

	"ticktap/replay/record"
)

// Engine.IO's packets, and the Socket.IO packet that joins a namespace.
const (
	engineOpen      = "0{"
	engineClose     = "1"
	enginePing      = "2"
	enginePong      = "3"
	engineProbePong = "3probe"
	engineNoop      = "6"
	sioConnect      = "40"
)

const (
	// connectPatience bounds the wait for a namespace that this client may never join.
	connectPatience = time.Second
	// maxConnects is more namespaces than a client joins at once.
	maxConnects = 64
)

var upgrades = regexp.MustCompile(`"upgrades"\s*:\s*\[[^\]]*\]`)

// engine fits a Socket.IO session, which may have begun by polling, to a client that has only a WebSocket.
type engine struct {
	opened bool
	// owed counts the namespaces that the recorded client has joined and this one has not.
	owed     int
	connects chan struct{}
}

func newEngine() *engine { return &engine{connects: make(chan struct{}, maxConnects)} }

// hear takes the start of a text message from the client, and returns the reply if one is due.
func (e *engine) hear(head string) string {
	switch head {
	case enginePing: // up to Engine.IO 3, the client pings
		return enginePong
	case sioConnect:
		select {
		case e.connects <- struct{}{}:
		default:
		}
	}
	return ""
}

// adapt returns what to send for a recorded text message, if anything.
func (e *engine) adapt(r *record.Record) (data []byte, send bool) {
	if r.Dir == record.ToServer {
		if bytes.HasPrefix(r.Data, []byte(sioConnect)) {
			e.owed++
		}
		return nil, false
	}
	switch string(r.Data) {
	case engineClose, enginePing, enginePong, engineProbePong, engineNoop:
		return nil, false
	}
	if bytes.HasPrefix(r.Data, []byte(engineOpen)) {
		e.opened = true
		return upgrades.ReplaceAll(r.Data, []byte(`"upgrades":[]`)), true
	}
	return r.Data, true
}

// awaitConnects lets the client catch up with the recorded one, and reports whether it was behind.
func (e *engine) awaitConnects(ctx context.Context) bool {
	if e.owed == 0 || !e.opened {
		return false
	}
	ctx, stop := context.WithTimeout(ctx, connectPatience)
	defer stop()
	for ; e.owed > 0; e.owed-- {
		select {
		case <-e.connects:
		case <-ctx.Done():
		}
	}
	return true
}
