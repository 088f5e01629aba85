// Package protobuf reads Protocol Buffers into a tree. Without a schema the keys
// are field numbers, and each field's type is inferred from what it has held.
package protobuf

import (
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"ticktap/decode/value"
)

// Decoder reads the messages of one sender, and learns its types as it goes. Its zero value is ready to use.
type Decoder struct {
	// shapes holds what was learnt of each place where a message can be. The first is the root.
	shapes []shape
	// delimited is true if the last message started with its length.
	delimited bool

	doc  *value.Doc
	data []byte
	// fields is a stack: the fields of each open message, outermost first.
	fields []field
}

// Clone returns a decoder that goes on from here independently.
func (d *Decoder) Clone() Decoder {
	return Decoder{shapes: slices.Clone(d.shapes), delimited: d.delimited}
}

// Started reports whether any message has been read.
func (d *Decoder) Started() bool { return len(d.shapes) > 0 }

// Parse resets doc and fills it from one message, which may start with its length.
// Each message in the tree is [value.Value.Sparse].
func (d *Decoder) Parse(doc *value.Doc, data []byte) (value.Value, error) {
	doc.Reset()
	d.doc, d.data, d.fields = doc, data, d.fields[:0]
	defer func() { d.doc, d.data = nil, nil }()
	if f := d.scanRoot(); f.what != "" {
		return value.Value{}, fmt.Errorf("not protobuf at byte %d: %s", f.at+1, f.what)
	}
	if !d.Started() {
		if len(d.fields) == 0 {
			return value.Value{}, errors.New("not protobuf: there are no fields")
		}
		d.shapes = make([]shape, firstShape)
	}
	d.infer(rootShape, 0, 0)
	return doc.Root()
}

// scanRoot scans the whole of the data, or what follows its length. If both work, the sender's habit decides.
func (d *Decoder) scanRoot() fault {
	length, n := protowire.ConsumeVarint(d.data)
	counted := n > 0 && length == uint64(len(d.data)-n)
	afterLength := func() bool { return counted && d.scan(n, len(d.data), protowire.MaxValidNumber).what == "" }
	if (d.delimited || !d.Started()) && afterLength() {
		d.delimited = true
		return fault{}
	}
	f := d.scan(0, len(d.data), protowire.MaxValidNumber)
	if d.delimited = f.what != "" && afterLength(); d.delimited {
		return fault{}
	}
	return f
}
