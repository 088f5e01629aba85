package framing

import (
	"math"

	"ticktap/decode/minecraft/protocol"
	"ticktap/replay/record"
)

// IntentTransfer is the intent of a client that another server has sent.
const IntentTransfer = 3

const transferName = "transfer"

// Transfer tells a client to leave for another server.
type Transfer struct {
	Host string
	Port uint16

	// id differs by version and phase.
	id int
}

func hasTransfers(version *protocol.Version) bool {
	if version == nil {
		return false
	}
	_, ok := version.PacketID(protocol.Play, record.ToClient, transferName)
	return ok
}

func parseTransfer(id int, body []byte) (Transfer, bool) {
	host, rest, _ := cutBytes(body)
	port, rest, ok := cutVarInt(rest)
	validPort := port > 0 && port <= math.MaxUint16
	return Transfer{string(host), uint16(port), id}, ok && len(rest) == 0 && validPort
}

// Packet returns the packet of a transfer that a [Sieve] caught.
func (t Transfer) Packet() []byte {
	return appendVarInt(appendBytes(appendVarInt(nil, t.id), []byte(t.Host)), int(t.Port))
}
