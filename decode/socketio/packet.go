package socketio

import (
	"bytes"
	"errors"
)

// Socket.IO's packet types.
const (
	connect     = 0
	event       = 2
	binaryEvent = 5
	binaryAck   = 6
)

// packet is a Socket.IO packet in its text form. Its slices are parts of that text.
type packet struct {
	kind, attachments  int
	namespace, payload []byte
}

// parsePacket reads what follows Engine.IO's type digit.
func parsePacket(text []byte) (packet, error) {
	if len(text) == 0 || text[0]-'0' > binaryAck {
		return packet{}, errors.New("not a Socket.IO packet type")
	}
	p, rest := packet{kind: int(text[0] - '0')}, text[1:]
	if p.kind >= binaryEvent {
		var counted, dashed bool
		p.attachments, rest, counted = cutNumber(rest)
		if rest, dashed = bytes.CutPrefix(rest, []byte("-")); !counted || !dashed {
			return packet{}, errors.New("a binary Socket.IO packet lacks its count of attachments")
		}
	}
	if len(rest) > 0 && rest[0] == '/' {
		p.namespace, rest, _ = bytes.Cut(rest, []byte(","))
	}
	_, p.payload, _ = cutNumber(rest) // the id of an acknowledgement
	return p, nil
}
