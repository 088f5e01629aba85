// Package framing splits the TCP stream of a Minecraft connection into records
// of one packet each, with the credentials that it recognises masked.
package framing

import (
	"encoding/binary"
	"errors"
)

const (
	// maxPrefix is the game's limit on a frame's length prefix, which caps a
	// frame at 2,097,151 bytes.
	maxPrefix = 3
	// maxVarInt is the longest encoding of 32 bits.
	maxVarInt = 5
)

// ErrShort means that the bytes are sound so far, and more are needed.
var ErrShort = errors.New("need more bytes")

var errLength = errors.New("invalid frame length")

// frameSize reads the length prefix that data starts with. It returns the
// size of the prefix and of the whole frame, which may run past data.
func frameSize(data []byte) (prefix, size int, err error) {
	for i := range maxPrefix {
		if i == len(data) {
			return 0, 0, ErrShort
		}
		size |= int(data[i]&0x7f) << (7 * i)
		if data[i] < 0x80 {
			if size == 0 {
				break // not even room for a packet id
			}
			return i + 1, i + 1 + size, nil
		}
	}
	return 0, 0, errLength
}

// cutVarInt splits a VarInt off the front of data.
func cutVarInt(data []byte) (value int, rest []byte, ok bool) {
	v, n := binary.Uvarint(data[:min(len(data), maxVarInt)])
	if n <= 0 {
		return 0, nil, false
	}
	return int(int32(v)), data[n:], true
}

// cutBytes splits a string or byte array off the front of data. A field that
// is cut short is returned as far as it goes, so that it can still be masked.
func cutBytes(data []byte) (field, rest []byte, ok bool) {
	size, rest, ok := cutVarInt(data)
	if !ok || size < 0 {
		return nil, nil, false
	}
	if size > len(rest) {
		return rest, nil, false
	}
	return rest[:size], rest[size:], true
}

func appendVarInt(data []byte, value int) []byte {
	return binary.AppendUvarint(data, uint64(uint32(value)))
}

func appendBytes(data, field []byte) []byte {
	return append(appendVarInt(data, len(field)), field...)
}

// Boundaries follows where frames start in one direction of a stream. It reads
// only their length prefixes, so it is cheap enough for the forwarding path.
// The zero value stands at the start of a frame.
type Boundaries struct {
	skip   int // bytes left of the current frame
	length int // the prefix so far
	digits int // bytes of the prefix so far
	broken bool
}

// Scan takes the stream's next bytes and returns the offset of the first frame
// that starts in them, or len(data) if none does. Once framing has broken, one
// place is as good as another and it returns 0.
func (b *Boundaries) Scan(data []byte) int {
	if b.broken {
		return 0
	}
	first, i := len(data), b.skip
	for i < len(data) {
		if b.digits == 0 {
			first = min(first, i)
		}
		digit := data[i]
		i++
		b.length |= int(digit&0x7f) << (7 * b.digits)
		b.digits++
		if digit < 0x80 {
			i += b.length
			b.length, b.digits = 0, 0
		} else if b.digits == maxPrefix {
			b.broken = true
			break
		}
	}
	b.skip = i - len(data)
	return first
}
