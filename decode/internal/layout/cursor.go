package layout

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
)

// cursor is a place in a message, in bits.
type cursor struct {
	data    []byte
	at, end int
	// big says that a byte's bits are taken from the highest.
	big bool
}

func (c *cursor) left() int { return c.end - c.at }

// short is the error for something of n bits that isn't all there.
func (c *cursor) short(n int) error {
	if n%8 != 0 || c.left()%8 != 0 {
		return fmt.Errorf("it needs %d bits, and the rest has %d", n, c.left())
	}
	return fmt.Errorf("it needs %d bytes, and the rest has %d", n/8, c.left()/8)
}

// number reads the bits of an integer or a float. A signed one has its sign extended.
func (c *cursor) number(s scalar) (uint64, error) {
	if s.bits > c.left() {
		return 0, c.short(s.bits)
	}
	if s.kind == varint || s.kind == zigzag {
		return c.varint(s)
	}
	var n uint64
	if rest := c.data[c.at>>3:]; (c.at|s.bits)&7 == 0 && len(rest) >= 8 {
		n, c.at = binary.LittleEndian.Uint64(rest), c.at+s.bits
		if s.big {
			n = bits.ReverseBytes64(n) >> (uint(64-s.bits) & 63)
		}
	} else if n = c.take(s.bits); s.big != c.big {
		n = bits.ReverseBytes64(n) >> (64 - s.bits)
	}
	return s.extend(n), nil
}

// take reads bits that are known to be there.
func (c *cursor) take(count int) (n uint64) {
	for done := 0; done < count; {
		used := c.at & 7
		step := min(8-used, count-done)
		b, mask := uint64(c.data[c.at>>3]), uint64(1)<<step-1
		if c.big {
			n = n<<step | b>>(8-used-step)&mask
		} else {
			n |= b >> used & mask << done
		}
		done, c.at = done+step, c.at+step
	}
	return n
}

var (
	errVarintCut  = errors.New("the varint has no last byte")
	errVarintLong = errors.New("the varint has more than 64 bits")
)

func (c *cursor) varint(s scalar) (n uint64, err error) {
	for shift := 0; c.left() >= 8; shift += 7 {
		b := c.take(8)
		if shift == 63 && b > 1 {
			return 0, errVarintLong
		}
		if n |= b & 0x7f << shift; b >= 0x80 {
			continue
		}
		if s.kind == zigzag {
			n = n>>1 ^ -(n & 1)
		}
		return n, nil
	}
	return 0, errVarintCut
}

// ends reports whether the terminator comes next, and passes it if so.
func (c *cursor) ends(l *length) (bool, error) {
	from := c.at
	n, err := c.number(l.as)
	if err != nil {
		return false, errNoEnd
	}
	if n != l.n {
		c.at = from
	}
	return n == l.n, nil
}

var errNoEnd = errors.New("the message ends before the terminator")
