package msgpack

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/tinylib/msgp/msgp"
)

// The extension types. All but the timestamp are msgpackr's or notepack's own.
const (
	extUndefined  = 0x00
	extBundle     = 0x62
	extError      = 0x65
	extTarget     = 0x69
	extPointer    = 0x70
	extRecord     = 0x72
	extSet        = 0x73
	extTypedArray = 0x74
	extRegExp     = 0x78
	extTimestamp  = 0xff
)

func isExtension(lead byte) bool {
	sized, fixed := 0xc7 <= lead && lead <= 0xc9, 0xd4 <= lead && lead <= 0xd8
	return sized || fixed
}

// extension reads one. A marker adds nothing, and says only what the next value was in JavaScript.
func (d *Decoder) extension() (marker bool, err error) {
	kind, body, err := d.extensionBody()
	if err != nil {
		return false, err
	}
	be, size := binary.BigEndian, len(body)
	switch {
	case kind == extRecord && (size == 1 || size == 2):
		return false, d.define(body)
	case size == 1 && (kind == extSet || kind == extError || kind == extRegExp), size == 4 && kind == extTarget:
		return true, nil
	case kind == extBundle && size == 4:
		return false, errors.New("msgpackr's bundleStrings is not supported")
	case kind == extUndefined && size == 1, kind == extPointer && size == 4:
		d.doc.Null()
	case kind == extUndefined && size == 8:
		d.doc.Int(int64(be.Uint64(body)))
	case kind == extTimestamp && size == 4:
		d.doc.Float(float64(be.Uint32(body)) * 1e3)
	case kind == extTimestamp && size == 8:
		d.doc.Float(float64(be.Uint64(body)&(1<<34-1))*1e3 + float64(be.Uint64(body)>>34)/1e6)
	case kind == extTimestamp && size == 12:
		d.doc.Float(float64(int64(be.Uint64(body[4:])))*1e3 + float64(be.Uint32(body))/1e6)
	case kind == extTypedArray && size > 0 && int(body[0]) < len(elements) && (size-1)%elements[body[0]].size == 0:
		e := elements[body[0]]
		d.doc.BeginArray()
		for b := range slices.Chunk(body[1:], e.size) {
			d.doc.Float(e.read(b))
		}
		d.doc.End()
	default:
		d.doc.Bytes(body)
	}
	return false, nil
}

func (d *Decoder) extensionBody() (kind byte, body []byte, err error) {
	lead, rest := d.rest[0], d.rest[1:]
	var size uint64
	if lead >= 0xd4 {
		size = 1 << (lead - 0xd4)
	} else {
		width := min(1<<(lead-0xc7), len(rest))
		for _, b := range rest[:width] {
			size = size<<8 | uint64(b)
		}
		rest = rest[width:]
	}
	if size >= uint64(len(rest)) {
		return 0, nil, msgp.ErrShortBytes
	}
	d.rest = rest[1+size:]
	return rest[0], rest[1 : 1+size], nil
}

// elements are JavaScript's typed arrays, from Int8Array to Float64Array, by msgpackr's numbers.
var elements = [...]struct {
	size int
	read func([]byte) float64
}{
	{1, func(b []byte) float64 { return float64(int8(b[0])) }},
	{1, func(b []byte) float64 { return float64(b[0]) }},
	{1, func(b []byte) float64 { return float64(b[0]) }},
	{2, func(b []byte) float64 { return float64(int16(binary.LittleEndian.Uint16(b))) }},
	{2, func(b []byte) float64 { return float64(binary.LittleEndian.Uint16(b)) }},
	{4, func(b []byte) float64 { return float64(int32(binary.LittleEndian.Uint32(b))) }},
	{4, func(b []byte) float64 { return float64(binary.LittleEndian.Uint32(b)) }},
	{4, func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }},
	{8, func(b []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b)) }},
}
