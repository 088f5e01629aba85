//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"

	"github.com/gorilla/websocket"
)

func (b *bench) webSocket() game {
	mitmproxy := relay{"mitmproxy", 5000, func(r *route) []string {
		return []string{"mitmdump", "--quiet", "--mode", "reverse:http://" + r.server.Addr().String(),
			"--listen-host", "127.0.0.1", "--listen-port", r.port, "--set", "confdir=" + b.scratch}
	}}
	return game{[]relay{socat(400_000), mitmproxy, b.tap(400_000, "ws", "ws://")}, joinWebSocket}
}

// webSocketStream sends snapshots of one entity in the native stream.
type webSocketStream struct {
	server, client *websocket.Conn
	out            *batched
	tick           int
	message        []byte
}

// batched sends many messages in one system call, or a burst would measure our own server.
type batched struct {
	net.Conn
	buffer *bufio.Writer
}

func (b *batched) Write(p []byte) (int, error) { return b.buffer.Write(p) }

// hijacked lets gorilla upgrade a connection that no HTTP server holds.
type hijacked struct {
	http.ResponseWriter
	conn net.Conn
}

var _ http.Hijacker = hijacked{}

func (h hijacked) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return h.conn, bufio.NewReadWriter(bufio.NewReader(h.conn), bufio.NewWriter(h.conn)), nil
}

func joinWebSocket(client, server net.Conn) (stream, error) {
	s, upgraded := &webSocketStream{out: &batched{server, bufio.NewWriterSize(server, 64<<10)}}, make(chan error, 1)
	go func() {
		request, err := http.ReadRequest(bufio.NewReader(server))
		if err == nil {
			s.server, err = new(websocket.Upgrader).Upgrade(hijacked{httptest.NewRecorder(), s.out}, request, nil)
		}
		upgraded <- errors.Join(err, s.out.buffer.Flush())
	}()
	dialer := websocket.Dialer{NetDial: func(string, string) (net.Conn, error) { return client, nil }}
	var err error
	if s.client, _, err = dialer.Dial("ws://"+client.RemoteAddr().String(), nil); err != nil {
		return nil, err
	}
	if err := <-upgraded; err != nil {
		return nil, err
	}
	return s, errors.Join(s.server.WriteMessage(websocket.TextMessage, []byte(`{"ticktap":1,"tick_rate":1000}`)), s.out.buffer.Flush(), s.receive(1))
}

func (s *webSocketStream) send(count int) error {
	for range count {
		s.tick++
		s.message = fmt.Appendf(s.message[:0], `{"tick":%d,"entities":[{"id":"ship","pos":[%d.5,0,2.25]}]}`, s.tick, s.tick/100)
		if err := s.server.WriteMessage(websocket.TextMessage, s.message); err != nil {
			return err
		}
	}
	return s.out.buffer.Flush()
}

func (s *webSocketStream) receive(count int) error {
	for range count {
		if _, _, err := s.client.NextReader(); err != nil {
			return err
		}
	}
	return nil
}
