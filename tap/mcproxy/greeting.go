package mcproxy

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"
	"strings"
	"time"

	"ticktap/decode/minecraft/framing"
	"ticktap/internal/helper/hint"
)

const (
	// handshakeTimeout is as long as a vanilla server waits for a silent client.
	handshakeTimeout = 30 * time.Second
	// legacyStart begins the ping of clients before 1.7. The oldest stop after
	// one or two of these bytes, just like the start of a 254-byte handshake.
	legacyStart = "\xfe\x01\xfa"
	// legacyWait is how long a pause there has to be before we call it a ping.
	legacyWait = 250 * time.Millisecond
)

// visit is what a client came for.
type visit int

const (
	login visit = iota
	status
	legacyPing
	stranger
)

// greeting is the first bytes from a client.
type greeting struct {
	kind visit
	// handshake is set for a login or a status ping.
	handshake framing.Handshake
	// data is all that was read, which may run past the handshake.
	data []byte
}

// readGreeting reads until it is clear what the client wants.
func readGreeting(client net.Conn, patience time.Duration) (greeting, error) {
	deadline := time.Now().Add(patience)
	var hello greeting
	buffer := make([]byte, 4096)
	for {
		wait := deadline
		maybeLegacy := len(hello.data) > 0 && strings.HasPrefix(legacyStart, string(hello.data))
		if maybeLegacy {
			wait = time.Now().Add(legacyWait)
		}
		if err := client.SetReadDeadline(wait); err != nil {
			return hello, err
		}
		n, readErr := client.Read(buffer)
		hello.data = append(hello.data, buffer[:n]...)

		var err error
		hello.handshake, err = framing.ParseHandshake(hello.data)
		switch {
		case err == nil && hello.handshake.Intent == framing.IntentStatus:
			hello.kind = status
		case err == nil:
			hello.kind = login
		case strings.HasPrefix(string(hello.data), legacyStart), maybeLegacy && readErr != nil:
			hello.kind = legacyPing
		case !errors.Is(err, framing.ErrShort):
			hello.kind = stranger
		case readErr != nil:
			return hello, readErr
		default:
			continue
		}
		return hello, client.SetReadDeadline(time.Time{})
	}
}

// refuse puts reason on the disconnect screen of a client that is logging in.
// The packet is the same in every version.
func refuse(client net.Conn, reason error) {
	text, err := json.Marshal(struct {
		Text string `json:"text"`
	}{"ticktap: " + reason.Error() + "\n\n" + hint.Of(reason)})
	if err != nil || client.SetDeadline(time.Now().Add(grace)) != nil {
		return
	}
	const disconnect = 0
	packet := append(binary.AppendUvarint([]byte{disconnect}, uint64(len(text))), text...)
	if _, err := client.Write(append(binary.AppendUvarint(nil, uint64(len(packet))), packet...)); err == nil {
		closeWrite(client)
		discard(client)
	}
}

// discard reads conn to its end or deadline. Closing a socket with unread
// bytes resets it, and the peer may then never see our last words.
func discard(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }
