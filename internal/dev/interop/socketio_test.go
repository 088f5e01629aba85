//go:build interop

package interop_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"ticktap/decode/message"
	"ticktap/decode/socketio"
	"ticktap/decode/value"
	"ticktap/internal/dev/interop"
	"ticktap/replay/record"
)

// emitted is a Socket.IO event as a client got it.
type emitted struct {
	Namespace, Socket, Event string
	Args                     any
}

func TestSocketIO(t *testing.T) {
	for _, parser := range []string{"json", "msgpack"} {
		for _, transports := range []string{"polling websocket", "polling", "websocket"} {
			t.Run(parser+" "+transports, func(t *testing.T) {
				tap, address, file := tapPeer(t, interop.Peer(t, "socketio-server.js", parser))
				client := interop.Peer(t, "socketio-client.js", append([]string{"http://" + address, parser}, strings.Fields(transports)...)...)
				want := interop.Result[struct{ Got []emitted }](client).Got
				tap.Interrupt()
				if got := recordedEvents(t, file); len(want) != 38 || !reflect.DeepEqual(got, want) {
					t.Errorf("recorded %v, but the client got %v", got, want)
				}
			})
		}
	}
}

// Version 2 packs a polling body that holds bytes in a binary form, or in base64 if asked to.
func TestSocketIO2(t *testing.T) {
	for _, mode := range []string{"binary", "base64", "upgrade"} {
		t.Run(mode, func(t *testing.T) {
			tap, address, file := tapPeer(t, interop.Peer(t, "socketio2.js"))
			want := interop.Result[struct{ Got []emitted }](interop.Peer(t, "socketio2.js", "http://"+address, mode)).Got
			tap.Interrupt()
			if got := recordedEvents(t, file); len(want) != 12 || !reflect.DeepEqual(got, want) {
				t.Errorf("recorded %v, but the client got %v", got, want)
			}
		})
	}
}

// tapPeer starts ticktap in front of a server, with a little lag so that messages cross.
func tapPeer(t *testing.T, server *interop.Process) (tap *interop.Process, address, file string) {
	t.Helper()
	file = filepath.Join(t.TempDir(), "game.ttap")
	tap = ticktap(t, "ws", "ws://"+interop.Next[struct{ Address string }](server).Address, "--listen", "127.0.0.1:0", "--lag", "4ms", "-o", file)
	return tap, tap.Logged(`join ws://(127\.0\.0\.1:\d+)`)[1], file
}

// recordedEvents returns the server's events in a recording of one Socket.IO session.
func recordedEvents(t *testing.T, file string) (events []emitted) {
	t.Helper()
	sockets := recordedSockets(t, file, "planted")
	if len(sockets) != 1 {
		t.Fatalf("recorded %d connections, want 1", len(sockets))
	}
	sockets[0].read(t, socketio.NewReader(), func(m *message.Message) {
		if !m.FromClient {
			e := emitted{m.Namespace, m.Socket, m.Event, []any{}}
			if m.Args.Given() {
				e.Args = asJSON(m.Args)
			}
			events = append(events, e)
		}
	})
	return events
}

type recordedSocket struct {
	opening  record.Opening
	messages []record.Record
}

// recordedSockets returns a file's connections, and checks that no record holds a secret.
func recordedSockets(t *testing.T, file string, secrets ...string) (sockets []recordedSocket) {
	t.Helper()
	eachRecorded(t, file, secrets, func(r record.Record) {
		switch r.Kind {
		case record.Open:
			sockets = append(sockets, recordedSocket{})
			if err := json.Unmarshal(r.Data, &sockets[r.Conn-1].opening); err != nil {
				t.Fatal(err)
			}
		case record.Text, record.Binary:
			r.Data = bytes.Clone(r.Data)
			sockets[r.Conn-1].messages = append(sockets[r.Conn-1].messages, r)
		}
	})
	return sockets
}

func (s recordedSocket) read(t *testing.T, reader message.Reader, yield func(*message.Message)) {
	t.Helper()
	for _, r := range s.messages {
		if err := reader.Read(&r, yield); err != nil {
			t.Fatalf("%v %x: %v", r.Dir, r.Data, err)
		}
	}
}

// asJSON returns a tree as encoding/json would decode it, with bytes in base64.
func asJSON(v value.Value) any {
	switch v.Kind() {
	case value.Bool:
		return v.Bool()
	case value.Number:
		return v.Float()
	case value.String:
		return string(v.Bytes())
	case value.Bytes:
		return base64.StdEncoding.EncodeToString(v.Bytes())
	case value.Array:
		list := []any{}
		for _, member := range v.Members() {
			list = append(list, asJSON(member))
		}
		return list
	case value.Object:
		object := map[string]any{}
		for _, member := range v.Members() {
			object[string(member.Key())] = asJSON(member)
		}
		return object
	}
	return nil
}
