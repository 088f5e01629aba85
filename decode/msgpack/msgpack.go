// Package msgpack reads MessagePack into a tree, with the extensions that
// JavaScript's msgpackr and notepack write.
package msgpack

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/tinylib/msgp/msgp"

	"ticktap/decode/value"
	"ticktap/internal/helper/prose"
)

// Decoder reads the messages of one sender, whose record definitions last from
// one message to the next. Its zero value is ready to use.
type Decoder struct {
	records records
	doc     *value.Doc
	// rest is what is still unread, and scratch holds a key that wasn't text.
	rest, scratch []byte
}

// Clone returns a decoder that goes on from here independently.
func (d *Decoder) Clone() Decoder { return Decoder{records: d.records.clone()} }

// Parse resets doc and fills it from exactly one value. Keys that aren't strings
// become text, dates become epoch milliseconds, and unknown extensions become bytes.
func (d *Decoder) Parse(doc *value.Doc, data []byte) (value.Value, error) {
	doc.Reset()
	d.records.trim()
	d.doc, d.rest = doc, data
	err := d.value()
	if err == nil && len(d.rest) > 0 {
		err = errors.New("more follows the value")
	}
	read := len(data) - len(d.rest)
	d.doc, d.rest = nil, nil
	if errors.Is(err, msgp.ErrShortBytes) {
		return value.Value{}, fmt.Errorf("not MessagePack: a value is cut short after %s", prose.Count(len(data), "byte"))
	}
	if err != nil {
		return value.Value{}, fmt.Errorf("not MessagePack at byte %d: %w", read+1, err)
	}
	return doc.Root()
}

// take runs one of msgp's readers, and moves on only if it succeeds.
func take[T any](d *Decoder, read func([]byte) (T, []byte, error)) (T, error) {
	v, rest, err := read(d.rest)
	if err == nil {
		d.rest = rest
	}
	return v, err
}

// put is [take] that passes the result to add.
func put[T any](d *Decoder, read func([]byte) (T, []byte, error), add func(T)) error {
	v, err := take(d, read)
	if err == nil {
		add(v)
	}
	return err
}

func (d *Decoder) value() error {
	for d.doc.Err() == nil {
		if len(d.rest) == 0 {
			return msgp.ErrShortBytes
		}
		if !isExtension(d.rest[0]) {
			return d.standard()
		}
		// A loop, so that a run of markers doesn't deepen the stack.
		if marker, err := d.extension(); !marker || err != nil {
			return err
		}
	}
	return d.doc.Err()
}

func (d *Decoder) standard() error {
	if keys, ok := d.reference(); ok {
		return d.record(keys)
	}
	switch msgp.NextType(d.rest) {
	case msgp.NilType:
		d.rest = d.rest[1:]
		d.doc.Null()
		return nil
	case msgp.BoolType:
		return put(d, msgp.ReadBoolBytes, d.doc.Bool)
	case msgp.IntType:
		return put(d, msgp.ReadInt64Bytes, d.doc.Int)
	case msgp.UintType:
		return put(d, msgp.ReadUint64Bytes, d.doc.Uint)
	case msgp.Float32Type, msgp.Float64Type:
		return put(d, msgp.ReadFloat64Bytes, d.doc.Float)
	case msgp.StrType:
		return put(d, msgp.ReadStringZC, d.doc.String)
	case msgp.BinType:
		return put(d, msgp.ReadBytesZC, d.doc.Bytes)
	case msgp.ArrayType:
		return d.array()
	case msgp.MapType:
		return d.object()
	default:
		return fmt.Errorf("no value starts with %#02x", d.rest[0])
	}
}

func (d *Decoder) array() error {
	n, err := take(d, msgp.ReadArrayHeaderBytes)
	d.doc.BeginArray()
	for ; n > 0 && err == nil; n-- {
		err = d.value()
	}
	d.doc.End()
	return err
}

func (d *Decoder) object() error {
	n, err := take(d, msgp.ReadMapHeaderBytes)
	d.doc.BeginObject()
	for ; n > 0 && err == nil; n-- {
		var key []byte
		if key, err = d.key(); err == nil {
			d.doc.Key(key)
			err = d.value()
		}
	}
	d.doc.End()
	return err
}

// key reads a plain value as text, which is valid until the next call.
func (d *Decoder) key() ([]byte, error) {
	var err error
	text := d.scratch[:0]
	switch msgp.NextType(d.rest) {
	case msgp.StrType:
		return take(d, msgp.ReadStringZC)
	case msgp.BinType:
		return take(d, msgp.ReadBytesZC)
	case msgp.NilType:
		d.rest, text = d.rest[1:], append(text, "null"...)
	case msgp.BoolType:
		err = put(d, msgp.ReadBoolBytes, func(b bool) { text = strconv.AppendBool(text, b) })
	case msgp.IntType:
		err = put(d, msgp.ReadInt64Bytes, func(n int64) { text = strconv.AppendInt(text, n, 10) })
	case msgp.UintType:
		err = put(d, msgp.ReadUint64Bytes, func(n uint64) { text = strconv.AppendUint(text, n, 10) })
	case msgp.Float32Type, msgp.Float64Type:
		err = put(d, msgp.ReadFloat64Bytes, func(f float64) { text = strconv.AppendFloat(text, f, 'f', -1, 64) })
	default:
		err = errors.New("expected a plain value as a key")
	}
	d.scratch = text
	return text, err
}
