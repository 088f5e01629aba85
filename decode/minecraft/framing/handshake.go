package framing

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
)

// maxHandshake leaves room for the longest string that the protocol allows,
// because BungeeCord forwards a player's whole profile in the host.
const maxHandshake = 3*32767 + 64

var errNotHandshake = errors.New("not a Minecraft handshake")

// IntentStatus is the intent of a server-list ping. Logins have 2, and transfers 3.
const IntentStatus = 1

// Handshake is the first packet of a connection.
type Handshake struct {
	Protocol int
	// Host is the name that the client dialled. Mod loaders and proxies append
	// their own data after a NUL.
	Host   string
	Port   uint16
	Intent int
	// Size is the number of bytes in the parsed frame. Append ignores it.
	Size int

	// tail keeps any fields that a later version adds.
	tail string
}

// ParseHandshake reads the frame that data starts with. It returns [ErrShort]
// as long as more bytes could still make it a handshake.
func ParseHandshake(data []byte) (Handshake, error) {
	prefix, size, err := frameSize(data)
	switch {
	case errors.Is(err, ErrShort):
		return Handshake{}, ErrShort
	case err != nil, size > maxHandshake, len(data) > prefix && data[prefix] != 0:
		return Handshake{}, errNotHandshake
	case len(data) < size:
		return Handshake{}, ErrShort
	}
	// A failed cut leaves nothing, so the next one fails too.
	number, rest, _ := cutVarInt(data[prefix+1 : size])
	host, rest, ok := cutBytes(rest)
	if !ok || len(rest) < 2 {
		return Handshake{}, errNotHandshake
	}
	intent, tail, ok := cutVarInt(rest[2:])
	if !ok {
		return Handshake{}, errNotHandshake
	}
	return Handshake{
		Protocol: number,
		Host:     string(host),
		Port:     binary.BigEndian.Uint16(rest),
		Intent:   intent,
		Size:     size,
		tail:     string(tail),
	}, nil
}

// Append adds the handshake's frame to data.
func (h Handshake) Append(data []byte) []byte {
	packet := appendVarInt([]byte{0}, h.Protocol)
	packet = appendBytes(packet, []byte(h.Host))
	packet = binary.BigEndian.AppendUint16(packet, h.Port)
	packet = appendVarInt(packet, h.Intent)
	return appendBytes(data, append(packet, h.tail...))
}

// Forwarded reports whether a network's proxy has put a player's details after the host.
func (h Handshake) Forwarded() bool {
	return slices.ContainsFunc(strings.Split(h.Host, "\x00")[1:], isForwarding)
}

// isForwarding reports whether a part after the host's name is more than a marker of Forge's.
func isForwarding(part string) bool {
	marker := strings.TrimRight(part, "0123456789")
	return part != "" && marker != "FML" && marker != "FORGE"
}
