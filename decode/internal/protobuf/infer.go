package protobuf

import (
	"math"
	"unicode"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
)

const (
	// maxShapes bounds what is learnt, to 100 KB. Places past it are read with no memory.
	maxShapes = 256
	// learntFields is how many fields of a message have a memory. Few games number theirs higher.
	learntFields = 64
	// highestLikely is the highest field number in bytes that are only tried as a message: two bytes of tag.
	highestLikely = 2047
	// maxNesting is how deep bytes are tried as a message. With its list, each level takes two of the tree's.
	maxNesting = 32

	// A float of a game lies between these. The bits of an integer seldom do: small ones make
	// a tiny float, negative ones no number, and seconds since 1970 a huge one.
	leastFloat, greatestFloat = 1e-20, 1e15
)

// The first shapes.
const (
	rootShape = iota
	// spareShape stands in for all past maxShapes, and learns nothing.
	spareShape
	firstShape
)

// shape is what was learnt of the fields of a message, by their numbers.
type shape [learntFields]habit

// habit is how a field has been read. Keeping to it stops a field from changing its type with its value.
type habit struct {
	// inner is the shape of the message in it, or 0.
	inner    uint16
	content  content
	fixed    fixed
	repeated bool
}

// fixed is what a number of 32 or 64 bits is.
type fixed uint8

const (
	unseen fixed = iota
	floating
	integer
)

// content is what a length-delimited field holds.
type content uint8

const (
	unknown content = iota
	text
	nested
	floats
	doubles
	varints
	opaque
)

// infer adds the message whose fields are on the stack from first on, and pops them.
func (d *Decoder) infer(shape, first, depth int) {
	d.doc.BeginSparse()
	for i, end := first, len(d.fields); i < end && d.doc.Err() == nil; {
		number, stop := d.fields[i].number, d.run(i, end)
		if f := &d.fields[i]; stop == i+1 && d.addUsual(shape, f) {
			i++
			continue
		}
		var h habit
		remembered := number < learntFields && shape != spareShape
		if remembered {
			h = d.shapes[shape][number]
		} else {
			h.inner = spareShape
		}
		d.doc.NumberKey(uint32(number))
		if h.repeated = h.repeated || stop-i > 1; h.repeated {
			d.doc.BeginArray()
		}
		for ; i < stop; i++ {
			if f := &d.fields[i]; f.wire == protowire.BytesType {
				d.inferContent(&h, int(f.from), int(f.to), depth)
			} else {
				d.inferNumber(&h.fixed, f.wire, f.bits)
			}
		}
		if h.repeated {
			d.doc.End()
		}
		if remembered {
			d.shapes[shape][number] = h
		}
	}
	d.doc.End()
	d.fields = d.fields[:first]
}

// addUsual is the short way for a single number with nothing more to learn, as most fields are.
func (d *Decoder) addUsual(shape int, f *field) bool {
	if f.number >= learntFields || f.wire == protowire.BytesType {
		return false
	}
	switch h := &d.shapes[shape][f.number]; {
	case h.repeated:
		return false
	case f.wire == protowire.VarintType:
		d.doc.NumberKey(uint32(f.number))
		d.doc.Int(int64(f.bits))
	case h.fixed == floating:
		d.doc.NumberKey(uint32(f.number))
		d.doc.Float(asFloat(f.wire, f.bits))
	default:
		return false
	}
	return true
}

func (d *Decoder) inferNumber(as *fixed, wire protowire.Type, bits uint64) {
	if wire == protowire.VarintType {
		d.doc.Int(int64(bits))
		return
	}
	f := asFloat(wire, bits)
	if *as == unseen && bits != 0 {
		if *as = integer; likely(f) {
			*as = floating
		}
	}
	switch {
	case *as == floating:
		d.doc.Float(f)
	case wire == protowire.Fixed32Type:
		d.doc.Int(int64(int32(bits)))
	default:
		d.doc.Int(int64(bits))
	}
}

func asFloat(wire protowire.Type, bits uint64) float64 {
	if wire == protowire.Fixed32Type {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func likely(f float64) bool {
	f = math.Abs(f)
	return f == 0 || leastFloat <= f && f <= greatestFloat
}

// inferContent adds a length-delimited field as what it was last time, or else as the first thing that fits.
func (d *Decoder) inferContent(h *habit, from, to, depth int) {
	if from == to && h.content == unknown {
		// Empty text and empty lists are left out, so it is most likely a message of zeros.
		d.doc.BeginSparse()
		d.doc.End()
		return
	}
	if d.addAs(h.content, h, from, to, depth) {
		return
	}
	for c := text; c <= opaque; c++ {
		if d.addAs(c, h, from, to, depth) {
			// Nearly all bytes fit the last two, so one odd value must not end a better habit for good.
			if c < varints || h.content != nested {
				h.content = c
			}
			return
		}
	}
}

// addAs adds the bytes as one kind of content, if they fit it.
func (d *Decoder) addAs(c content, h *habit, from, to, depth int) bool {
	data := d.data[from:to]
	switch c {
	case text:
		if !isText(data) {
			return false
		}
		d.doc.String(data)
	case nested:
		first := len(d.fields)
		if depth == maxNesting || d.scan(from, to, highestLikely).what != "" {
			return false
		}
		if h.content != nested && !likelyMessage(d.fields[first:], data) {
			d.fields = d.fields[:first]
			return false
		}
		if h.inner == 0 {
			h.inner = d.newShape()
		}
		d.infer(int(h.inner), first, depth+1)
	case floats:
		fits := allLikely(data, protowire.Fixed32Type) && (h.content == floats || !roundDoubles(data))
		return fits && d.addPacked(data, protowire.Fixed32Type)
	case doubles:
		return allLikely(data, protowire.Fixed64Type) && d.addPacked(data, protowire.Fixed64Type)
	case varints:
		return allVarints(data) && d.addPacked(data, protowire.VarintType)
	case opaque:
		d.doc.Bytes(data)
	default:
		return false
	}
	return true
}

func (d *Decoder) newShape() uint16 {
	if len(d.shapes) == maxShapes {
		return spareShape
	}
	d.shapes = append(d.shapes, shape{})
	return uint16(len(d.shapes) - 1)
}

func (d *Decoder) addPacked(data []byte, wire protowire.Type) bool {
	d.doc.BeginArray()
	for as := floating; len(data) > 0; {
		bits, n := next(data, wire)
		d.inferNumber(&as, wire, bits)
		data = data[n:]
	}
	d.doc.End()
	return true
}

// likelyMessage tells a message from packed numbers that happen to scan as one.
func likelyMessage(fields []field, data []byte) bool {
	for i, f := range fields {
		if i > 0 && f.number == fields[i-1].number && f.wire != fields[i-1].wire {
			return false
		}
	}
	startsHigh := len(fields) > 0 && fields[0].number >= 16
	return !startsHigh || !allLikely(data, protowire.Fixed32Type) && !allLikely(data, protowire.Fixed64Type)
}

func isText(data []byte) bool {
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if unicode.IsControl(r) || r == utf8.RuneError && size == 1 {
			return false
		}
		i += size
	}
	return true
}

func allLikely(data []byte, wire protowire.Type) bool {
	for len(data) > 0 {
		bits, n := next(data, wire)
		if n < 0 || !likely(asFloat(wire, bits)) {
			return false
		}
		data = data[n:]
	}
	return true
}

// roundDoubles reports whether the bytes are two or more doubles with few digits. As floats, every second would be 0.
func roundDoubles(data []byte) bool {
	for at := 0; at+4 <= len(data); at += 8 {
		if string(data[at:at+4]) != "\x00\x00\x00\x00" {
			return false
		}
	}
	return len(data) >= 16 && allLikely(data, protowire.Fixed64Type)
}

// allVarints reports whether the bytes are varints, each as short as it can be.
func allVarints(data []byte) bool {
	for len(data) > 0 {
		bits, n := protowire.ConsumeVarint(data)
		if n != protowire.SizeVarint(bits) {
			return false
		}
		data = data[n:]
	}
	return true
}
