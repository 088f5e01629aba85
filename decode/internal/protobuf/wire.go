package protobuf

import (
	"cmp"
	"encoding/binary"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// maxFields bounds the fields that wait to enter the tree, which holds no more than this either.
const maxFields = 2_000_000

// field is one field as it was written. A length-delimited one lies at data[from:to].
type field struct {
	bits     uint64
	from, to uint32
	number   protowire.Number
	wire     protowire.Type
}

// fault says what stopped a scan, and where. Trying bytes as a message is common, so it allocates nothing.
type fault struct {
	what string
	at   int
}

// scan pushes the fields of d.data[from:to] on d.fields, sorted by number. After a fault it pushes none.
func (d *Decoder) scan(from, to int, highest protowire.Number) fault {
	data, fields, sorted := d.data[:to], d.fields, true
	var last protowire.Number
	for at := from; at < to; {
		start := at
		tag, n := uint64(data[at]), 1
		if tag >= 0x80 {
			tag, n = protowire.ConsumeVarint(data[at:])
		}
		if n < 0 || tag>>3-1 >= uint64(highest) {
			return fault{"a field number is out of range", start}
		}
		at += n
		// It is filled in place, because copying it after narrow writes stalls the processor.
		fields = append(fields, field{})
		f := &fields[len(fields)-1]
		f.number, f.wire = protowire.Number(tag>>3), protowire.Type(tag&7)
		n = -1
		switch rest := data[at:]; f.wire {
		case protowire.VarintType:
			f.bits, n = protowire.ConsumeVarint(rest)
		case protowire.Fixed32Type:
			if len(rest) >= 4 {
				f.bits, n = uint64(binary.LittleEndian.Uint32(rest)), 4
			}
		case protowire.Fixed64Type:
			f.bits, n = protowire.ConsumeFixed64(rest)
		case protowire.BytesType:
			var content []byte
			content, n = protowire.ConsumeBytes(rest)
			f.from, f.to = uint32(at+n-len(content)), uint32(at+n)
		default:
			return fault{"a field is a group, or has no known wire type", start}
		}
		switch {
		case n < 0:
			return fault{"a field is cut short", start}
		case len(fields) > maxFields:
			return fault{"there are too many fields", start}
		}
		at += n
		sorted, last = sorted && f.number >= last, f.number
	}
	if !sorted {
		slices.SortStableFunc(fields[len(d.fields):], func(a, b field) int { return cmp.Compare(a.number, b.number) })
	}
	d.fields = fields
	return fault{}
}

// run returns the end of the fields from d.fields[i] on that have its number.
func (d *Decoder) run(i, end int) int {
	number := d.fields[i].number
	for i++; i < end && d.fields[i].number == number; {
		i++
	}
	return i
}

// next reads one number of a packed field. n is negative if it is cut short.
func next(data []byte, wire protowire.Type) (bits uint64, n int) {
	switch wire {
	case protowire.Fixed32Type:
		word, n := protowire.ConsumeFixed32(data)
		return uint64(word), n
	case protowire.Fixed64Type:
		return protowire.ConsumeFixed64(data)
	}
	return protowire.ConsumeVarint(data)
}
