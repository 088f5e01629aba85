package vixen

import "encoding/binary"

// reader takes values from a message, lowest bit first. Past the end it gives zeros, and sets bad.
type reader struct {
	data []byte
	// at counts bits.
	at  int
	bad bool
}

func (r *reader) left() int { return 8*len(r.data) - r.at }

// bits reads up to 32.
func (r *reader) bits(n uint8) uint32 {
	if int(n) > r.left() {
		r.at, r.bad = 8*len(r.data), true
		return 0
	}
	rest := r.data[r.at>>3:]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	word := binary.LittleEndian.Uint64(rest) >> (r.at & 7)
	r.at += int(n)
	return uint32(word & (1<<n - 1))
}

// flag is bits(1), short enough to be inlined: most of a delta is flags.
func (r *reader) flag() bool {
	at := uint(r.at)
	if at/8 >= uint(len(r.data)) {
		r.bad = true
		return false
	}
	r.at++
	return r.data[at/8]>>(at%8)&1 == 1
}

// varint reads an unsigned LEB128 of at most 32 bits.
func (r *reader) varint() uint32 {
	var v uint64
	for shift := 0; shift < 32; shift += 7 {
		group := r.bits(8)
		if v |= uint64(group&0x7f) << shift; group < 0x80 {
			r.bad = r.bad || v>>32 != 0
			return uint32(v)
		}
	}
	r.bad = true
	return 0
}

// skipBlob steps over a length and that many bytes.
func (r *reader) skipBlob() {
	if size := int64(r.varint()); size > int64(r.left()/8) {
		r.bad = true
	} else {
		r.at += 8 * int(size)
	}
}
