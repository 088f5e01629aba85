package mcproxy

import (
	"bytes"
	"net"
	"testing"
	"time"

	"ticktap/decode/minecraft/framing"
)

// trickle is a client that sends a few bytes at a time, and hangs up.
type trickle struct {
	net.Conn
	rest *bytes.Reader
	step int
}

func (c trickle) Read(p []byte) (int, error) { return c.rest.Read(p[:c.step]) }

func (trickle) SetReadDeadline(time.Time) error { return nil }

func FuzzGreetingKeepsEveryByte(f *testing.F) {
	for _, seed := range []string{"\xfe", "\xfe\x01", legacyStart + "\x00\x0b", "GET / HTTP/1.1\r\n", "\xff\xff\xff\xff"} {
		f.Add([]byte(seed), uint8(0))
	}
	f.Add(framing.Handshake{Protocol: 767, Host: "a.test", Intent: framing.IntentStatus}.Append(nil), uint8(3))
	f.Fuzz(func(t *testing.T, wire []byte, step uint8) {
		client := trickle{rest: bytes.NewReader(wire), step: int(step) + 1}
		hello, err := readGreeting(client, time.Second)
		if !bytes.Equal(hello.data, wire[:len(wire)-client.rest.Len()]) {
			t.Errorf("kept %x", hello.data)
		}
		if _, whole := framing.ParseHandshake(wire); whole == nil && (err != nil || hello.kind != login && hello.kind != status) {
			t.Errorf("a handshake was taken for visit %d: %v", hello.kind, err)
		}
	})
}
