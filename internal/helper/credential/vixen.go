package credential

import (
	"bytes"
	"encoding/binary"
)

// Vixen masks the credentials, reconnect tokens and identity in one connection of
// the Vixen engine. Filler has the same length, so that sizes stay right.
type Vixen struct {
	// greeted is true if the server opened as Vixen's does, and joined once a join or welcome has proved it.
	greeted, joined bool
	// spoke is true for a side that has sent more than a greeting or a keep-alive.
	spoke [2]bool
}

const (
	vixenGreeting, vixenGreetingSize = 3, 5
	vixenKeepAlive                   = "\x02\x00"
	// A session message starts with 0, a channel and its kind.
	vixenHeader = 3
)

// vixenHandshake has the server's welcome and the client's join. Each is a varint, some fixed bytes, and two secrets.
var vixenHandshake = [2]struct {
	kind  byte
	fixed int
}{{kind: 2, fixed: 4}, {kind: 1, fixed: 8}}

// Mask takes the next binary message. It returns a copy if that holds a secret, and else data.
func (v *Vixen) Mask(data []byte, fromClient bool) []byte {
	side := 0
	if fromClient {
		side = 1
	}
	first := !v.spoke[side]
	if greeting := len(data) == vixenGreetingSize && data[0] == vixenGreeting; greeting || string(data) == vixenKeepAlive {
		v.greeted = v.greeted || greeting && first
		return data
	}
	v.spoke[side] = true
	isHandshake := len(data) > vixenHeader && data[0] == 0 && data[2] == vixenHandshake[side].kind
	if !isHandshake || !first && !v.joined {
		return data
	}
	masked := bytes.Clone(data)
	whole := maskHandshake(masked[vixenHeader:], vixenHandshake[side].fixed)
	// Another game's message may start with the same bytes, so a malformed one needs more proof.
	if surelyVixen := v.joined || v.greeted && data[1] == 0; !whole && !surelyVixen {
		return data
	}
	v.joined = v.joined || whole
	return masked
}

// maskHandshake masks the two secrets and whatever follows them, or all that it can't make out. It reports whether the message was well-formed.
func maskHandshake(rest []byte, fixed int) (whole bool) {
	defer func() { fill(rest) }()
	_, n := binary.Uvarint(rest)
	if n <= 0 || n+fixed > len(rest) {
		return false
	}
	rest = rest[n+fixed:]
	for range 2 {
		size, n := binary.Uvarint(rest)
		if n <= 0 || size > uint64(len(rest)-n) {
			return false
		}
		fill(rest[n:][:size])
		rest = rest[n:][size:]
	}
	return len(rest) == 0
}

func fill(secret []byte) {
	for i := range secret {
		secret[i] = Mask[i%len(Mask)]
	}
}
