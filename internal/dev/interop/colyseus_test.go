//go:build interop

package interop_test

import (
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"ticktap/decode/colyseus"
	"ticktap/decode/message"
	"ticktap/internal/dev/interop"
)

func TestColyseus(t *testing.T) {
	for _, c := range []struct {
		line, mode string
		sockets    int
	}{{"0.14", "direct", 1}, {"0.15", "direct", 1}, {"0.16", "public", 1}, {"0.17", "direct", 1}, {"0.18", "public", 2}} {
		t.Run(c.line, func(t *testing.T) {
			server := interop.Peer(t, "colyseus/server.js", c.line, c.mode)
			tap, address, file := tapPeer(t, server)
			client := interop.Peer(t, "colyseus/client.js", c.line, "ws://"+address)
			played := interop.Next[struct {
				Self   string
				States []any
				Tokens []string
			}](client)
			client.Wait()
			tap.Interrupt()
			if c.mode == "public" {
				server.Logged("came through the public address")
			}
			sockets := recordedSockets(t, file, played.Tokens...)
			if len(sockets) != c.sockets {
				t.Fatalf("recorded %d connections, want %d", len(sockets), c.sockets)
			}

			var states []any
			var earlier message.Reader
			for _, socket := range sockets {
				reader := colyseus.NewReader(socket.opening)
				if earlier != nil {
					reader.(*colyseus.Reader).Resume(earlier.(*colyseus.Reader))
				}
				socket.read(t, reader, func(m *message.Message) {
					if m.Event == "$state" {
						states = append(states, asJSON(m.Root))
					}
				})
				earlier = reader
			}
			// Patches may still be under way when the client prints.
			if len(states) < len(played.States) || len(played.States) < 48 {
				t.Fatalf("decoded %d states, and the client %d", len(states), len(played.States))
			}
			for i, want := range played.States {
				if !reflect.DeepEqual(states[i], want) {
					t.Errorf("state %d is\n%v, but the client has\n%v", i, states[i], want)
				}
			}

			const watched = 25
			served := ticktap(t, "serve", file, "--listen", "127.0.0.1:0")
			saw := interop.Next[struct {
				Self   string
				States []any
			}](interop.Peer(t, "colyseus/spectate.js", c.line, served.Logged(`join (ws://\S+)`)[1], strconv.Itoa(watched)))
			served.Interrupt()
			// The first state may be in before the client listens.
			from := slices.IndexFunc(states, func(s any) bool { return reflect.DeepEqual(s, saw.States[0]) })
			if saw.Self != played.Self || from < 0 || !reflect.DeepEqual(saw.States, states[from:from+watched]) {
				t.Errorf("served, the client is %q and sees %v", saw.Self, saw.States)
			}

			// A reconnect has no handshake of its own, and a clip of it must still open.
			last := "--conn=" + strconv.Itoa(c.sockets)
			redacted, whole := filepath.Join(t.TempDir(), "redacted.ttap"), filepath.Join(t.TempDir(), "whole.ttap")
			ticktap(t, "clip", file, last, "-o", redacted, "--keep=ann", "--keep="+played.Self).Wait()
			ticktap(t, "clip", file, last, "-o", whole, "--no-redact").Wait()
			for _, args := range [][]string{{"state", file, last}, {"state", redacted}, {"state", whole, last}} {
				var ids []string
				for _, e := range interop.Result[struct{ Entities []struct{ ID string } }](ticktap(t, args...)).Entities {
					ids = append(ids, e.ID)
				}
				if want := []string{"ann", "boss", played.Self}; !slices.Equal(slices.Sorted(slices.Values(ids)), slices.Sorted(slices.Values(want))) {
					t.Errorf("%v: the entities are %q, want %q", args, ids, want)
				}
			}
		})
	}
}
