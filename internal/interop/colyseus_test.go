//go:build interop

package interop_test

import (
	"testing"

	"ticktap/internal/interop"
)

func TestColyseus(t *testing.T) {
	for _, c := range []struct {
		line, mode string
		sockets    int
	}{{"0.15", "direct", 1}, {"0.16", "public", 1}, {"0.17", "direct", 1}, {"0.18", "public", 2}} {
		t.Run(c.line, func(t *testing.T) {
			server := interop.Peer(t, "colyseus/server.js", c.line, c.mode)
			tap, address, file := tapPeer(t, server)
			client := interop.Peer(t, "colyseus/client.js", c.line, "ws://"+address)
			played := interop.Next[struct {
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
		})
	}
}
