package stream

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"ticktap/internal/app/demo/internal/harness"
)

// Serve plays the script for length to each client that connects, and then
// closes that connection. When ctx ends it closes the rest and returns nil.
func (s Script) Serve(ctx context.Context, listener net.Listener, length time.Duration) error {
	web := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return // Upgrade has answered
		}
		_ = run(ctx, socket, s.newServer(length), true) // a client that is cut off reports it
	})}
	defer context.AfterFunc(ctx, func() { web.Close() })()
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("demo server: %w", err)
	}
	return nil
}

// Play runs the client in real time, until the server ends the scene or ctx ends.
func (s Script) Play(ctx context.Context, address string) error {
	socket, _, err := new(websocket.Dialer).DialContext(ctx, "ws://"+address+"/", nil)
	if err != nil {
		return err
	}
	return run(ctx, socket, s.newClient(), false)
}

// errGoodbye is the end of a connection that the other side closed in good order.
var errGoodbye = errors.New("goodbye")

// run plays a peer on a socket, and closes it. A peer that leads says goodbye
// after its last tick.
func run(ctx context.Context, socket *websocket.Conn, p harness.Peer, leads bool) error {
	hangUp := func() { _ = socket.Close() }
	defer context.AfterFunc(ctx, hangUp)()

	read := func() ([]byte, error) {
		_, data, err := socket.ReadMessage()
		switch {
		case websocket.IsCloseError(err, websocket.CloseNormalClosure):
			return nil, errGoodbye
		case err != nil:
			return nil, fmt.Errorf("connection lost: %w", err)
		}
		return data, nil
	}
	// Failed writes are ignored: only the reader can tell a goodbye from a loss.
	write := func(messages ...[]byte) error {
		for _, data := range messages {
			_ = socket.WriteMessage(websocket.TextMessage, data)
		}
		if leads && len(messages) > 0 && !p.Ticking() {
			_ = socket.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, "the scene is over"))
		}
		return nil
	}
	if err := (harness.Socket{Read: read, Write: write, HangUp: hangUp}).Run(p, tickRate); !errors.Is(err, errGoodbye) {
		return err
	}
	return nil
}
