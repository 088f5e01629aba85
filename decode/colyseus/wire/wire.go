// Package wire reads Colyseus's numbers and strings, which have MessagePack's
// prefixes but little-endian payloads.
package wire

import (
	"errors"
	"fmt"
	"math"

	"ticktap/internal/helper/prose"
)

// Reader consumes Rest. After a failure Rest is empty and every read gives zero.
type Reader struct {
	Rest []byte
	Err  error
}

var errShort = errors.New("it ends too soon")

// Fail keeps the first error and stops the reading.
func (r *Reader) Fail(err error) {
	if r.Err == nil {
		r.Err = fmt.Errorf("%w, with %s left", err, prose.Count(len(r.Rest), "byte"))
	}
	r.Rest = nil
}

// Take returns the next n bytes without copying them.
func (r *Reader) Take(n int) []byte {
	if n < 0 || n > len(r.Rest) {
		r.Fail(errShort)
		return nil
	}
	taken := r.Rest[:n]
	r.Rest = r.Rest[n:]
	return taken
}

// Skip consumes the next byte if it is b.
func (r *Reader) Skip(b byte) bool {
	if len(r.Rest) == 0 || r.Rest[0] != b {
		return false
	}
	r.Rest = r.Rest[1:]
	return true
}

// Uint reads an unsigned integer of 1 to 8 bytes.
func (r *Reader) Uint(size int) (n uint64) {
	for i, b := range r.Take(size) {
		n |= uint64(b) << (8 * i)
	}
	return n
}

// Int reads a signed integer of 1 to 8 bytes.
func (r *Reader) Int(size int) int64 {
	unused := 64 - 8*size
	return int64(r.Uint(size)<<unused) >> unused
}

// Float reads a float of 4 or 8 bytes.
func (r *Reader) Float(size int) float64 {
	if size == 4 {
		return float64(math.Float32frombits(uint32(r.Uint(size))))
	}
	return math.Float64frombits(r.Uint(size))
}

// Number reads a number whose first byte gives its form.
func (r *Reader) Number() float64 {
	switch prefix := r.Uint(1); {
	case prefix < 0x80 || prefix >= 0xe0:
		return float64(int8(prefix))
	case prefix == 0xca || prefix == 0xcb:
		return r.Float(4 << (prefix - 0xca))
	case prefix >= 0xcc && prefix <= 0xcf:
		return float64(r.Uint(1 << (prefix - 0xcc)))
	case prefix >= 0xd0 && prefix <= 0xd3:
		return float64(r.Int(1 << (prefix - 0xd0)))
	default:
		r.Fail(fmt.Errorf("%#x starts no number", prefix))
		return 0
	}
}

// Index reads a number that is an index, an id or a length.
func (r *Reader) Index() int {
	n := r.Number()
	if n < 0 || n > math.MaxInt32 || n != math.Trunc(n) {
		r.Fail(fmt.Errorf("%v is no index or length", n))
		return 0
	}
	return int(n)
}

// AtText reports whether a string comes next.
func (r *Reader) AtText() bool {
	if len(r.Rest) == 0 {
		return false
	}
	short, long := r.Rest[0]&0xe0 == 0xa0, r.Rest[0] >= 0xd9 && r.Rest[0] <= 0xdb
	return short || long
}

// Text reads a string.
func (r *Reader) Text() string {
	if !r.AtText() {
		r.Fail(errors.New("a string is missing"))
		return ""
	}
	prefix := r.Uint(1)
	length := prefix & 0x1f
	if prefix >= 0xd9 {
		length = r.Uint(1 << (prefix - 0xd9))
	}
	return string(r.Take(int(length)))
}
