package stream

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"ticktap/internal/app/demo/internal/inbox"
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

// run plays a role on a socket, and closes it. A role that leads says goodbye
// after its last tick.
func run(ctx context.Context, socket *websocket.Conn, r role, leads bool) error {
	hangUp := func() { _ = socket.Close() }
	defer context.AfterFunc(ctx, hangUp)()

	in := inbox.Open(func() ([]byte, error) {
		_, data, err := socket.ReadMessage()
		return data, err
	}, hangUp)
	defer in.Close()

	// Ticks are due at fixed times, so a late one doesn't delay the rest.
	var first time.Time
	for ticks := 0; ; {
		var tick <-chan time.Time
		if r.ticking() {
			if first.IsZero() {
				first = time.Now()
			}
			tick = time.After(time.Until(first.Add(tickTime(ticks))))
		}
		var err error
		select {
		case data, open := <-in.Messages:
			if !open {
				return unlessGoodbye(in.Err)
			}
			err = r.hear(data)
		case <-tick:
			ticks++
			err = sendTick(socket, r, leads)
		}
		if err != nil {
			return err
		}
	}
}

// sendTick ignores failed writes: only the reader can tell a goodbye from a loss.
func sendTick(socket *websocket.Conn, r role, leads bool) error {
	messages, err := r.tick()
	if err != nil {
		return err
	}
	for _, data := range messages {
		_ = socket.WriteMessage(websocket.TextMessage, data)
	}
	if leads && !r.ticking() {
		_ = socket.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, "the scene is over"))
	}
	return nil
}

func unlessGoodbye(err error) error {
	if websocket.IsCloseError(err, websocket.CloseNormalClosure) {
		return nil
	}
	return fmt.Errorf("connection lost: %w", err)
}
