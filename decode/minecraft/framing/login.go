package framing

import (
	"encoding/json"
	"slices"
)

// Ids of the login phase, which are the same in every version.
const (
	loginStart      = 0 // from the client
	loginDisconnect = 0 // from the server
	loginEncryption = 1 // request and response
	loginPlugin     = 4 // from the server
)

// The protocol numbers at which the exchange of keys changes.
const (
	// oldestLogin is 1.8. Before it, the lengths of keys were not VarInts.
	oldestLogin = 47
	// From 1.19 to 1.19.2, a client may sign the verify token instead of encrypting it.
	firstSigned, lastSigned = 759, 760
)

// Frame returns the frame of a packet, which is never deflated.
func Frame(packet []byte, compressed bool) []byte {
	if compressed {
		packet = slices.Concat([]byte{0}, packet)
	}
	return appendBytes(nil, packet)
}

// CutFrame splits a frame off the front of data, and returns the packet in it
// too. The error is [ErrShort] as long as more bytes could complete it.
func CutFrame(data []byte, compressed bool) (frame, packet, rest []byte, err error) {
	prefix, size, err := frameSize(data)
	if err != nil {
		return nil, nil, data, err
	}
	if size > len(data) {
		return nil, nil, data, ErrShort
	}
	packet = data[prefix:size]
	if compressed {
		packet, _ = new(inflater).unpack(packet)
	}
	return data[:size], packet, data[size:], nil
}

// PlayerName reads the name from the bytes that follow a handshake.
func PlayerName(data []byte) (name string, ok bool) {
	prefix, size, err := frameSize(data)
	if err != nil {
		return "", false
	}
	id, body, _ := cutVarInt(data[prefix:min(size, len(data))])
	text, _, ok := cutBytes(body)
	if !ok || id != loginStart {
		return "", false
	}
	return string(text), true
}

// Disconnect returns the packet that ends a login and shows text to the player.
func Disconnect(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always marshals
	return appendBytes([]byte{loginDisconnect}, slices.Concat([]byte(`{"text":`), quoted, []byte("}")))
}

// EncryptionRequest is a server's half of the exchange of keys.
type EncryptionRequest struct {
	ServerID, PublicKey, VerifyToken []byte
	// Authenticate is whether the player must join at the session service.
	// Before 1.20.5 the packet can't say, and it is always so.
	Authenticate bool

	// tail is the flag, where there is one, and any fields that a later version adds.
	tail []byte
}

func parseEncryptionRequest(body []byte) (r EncryptionRequest, ok bool) {
	// A failed cut leaves nothing, so the next one fails too.
	r.ServerID, body, _ = cutBytes(slices.Clone(body))
	r.PublicKey, body, _ = cutBytes(body)
	r.VerifyToken, r.tail, ok = cutBytes(body)
	r.Authenticate = len(r.tail) == 0 || r.tail[0] != 0
	return r, ok
}

// Packet returns the request in the form that it came in.
func (r EncryptionRequest) Packet() []byte {
	packet := appendBytes(appendBytes(appendBytes([]byte{loginEncryption}, r.ServerID), r.PublicKey), r.VerifyToken)
	if len(r.tail) == 0 {
		return packet
	}
	return append(appendBool(packet, r.Authenticate), r.tail[1:]...)
}

// EncryptionResponse is a client's half of the exchange of keys.
type EncryptionResponse struct {
	// Secret and VerifyToken are encrypted with the request's key.
	Secret, VerifyToken []byte
	// Signed is set if a salt and a signature stand in for VerifyToken. They
	// cover the token but not the key, so they hold for any request with that token.
	Signed bool

	// flagged is set for the versions that say whether they signed.
	flagged bool
	// tail is the salt and the signature, or any fields that a later version adds.
	tail []byte
}

// ParseEncryptionResponse reads a packet of a client that is logging in with
// that protocol number. It returns false for any other packet.
func ParseEncryptionResponse(number int, packet []byte) (r EncryptionResponse, ok bool) {
	id, body, _ := cutVarInt(packet)
	if r.Secret, body, ok = cutBytes(body); !ok || id != loginEncryption || len(body) == 0 {
		return r, false
	}
	if r.flagged = number >= firstSigned && number <= lastSigned; r.flagged {
		r.Signed, body = body[0] == 0, body[1:]
	}
	if r.tail = body; !r.Signed {
		r.VerifyToken, r.tail, ok = cutBytes(body)
	}
	return r, ok
}

// Packet returns the response in the form that it came in.
func (r EncryptionResponse) Packet() []byte {
	packet := appendBytes([]byte{loginEncryption}, r.Secret)
	if r.flagged {
		packet = appendBool(packet, !r.Signed)
	}
	if !r.Signed {
		packet = appendBytes(packet, r.VerifyToken)
	}
	return append(packet, r.tail...)
}

func appendBool(data []byte, value bool) []byte {
	if value {
		return append(data, 1)
	}
	return append(data, 0)
}
