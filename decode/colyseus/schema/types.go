// Package schema decodes the state of a Colyseus room, as versions 1 to 5 of
// @colyseus/schema write it: a graph of objects and collections that messages change.
package schema

import "ticktap/decode/colyseus/wire"

// Dialect is a version of the format.
type Dialect uint8

// The dialects. Version 4 can't be told from version 3.
const (
	V2 Dialect = iota
	V3
	V5
	V1
)

// traits are the ways in which dialects differ.
type traits struct {
	// lines are the releases of Colyseus that speak it.
	lines string
	// keyedArrays never shift: an index names an item for good.
	keyedArrays bool
	// insertsAnywhere is false if adding at a filled index overwrites, except at 0.
	insertsAnywhere bool
	// typeFields is the layout of a type in the reflection.
	typeFields []string
}

var dialects = [...]traits{
	V1: {lines: "0.14", keyedArrays: true, typeFields: []string{"id", "fields"}},
	V2: {lines: "0.15", keyedArrays: true, typeFields: []string{"id", "fields"}},
	V3: {lines: "0.16 or 0.17", typeFields: []string{"id", "extendsId", "fields"}},
	V5: {lines: "0.18", insertsAnywhere: true, typeFields: []string{"id", "extendsId", "fields"}},
}

// String names the releases of Colyseus that speak the dialect.
func (d Dialect) String() string { return dialects[d].lines }

// Kind is the type of a value.
type Kind uint8

// The kinds. Those from Object on are nodes. Set also stands for collections and streams.
const (
	Absent Kind = iota
	Number
	Bool
	String
	Object
	Map
	Array
	Set
)

// Value is the content of a field or an item.
type Value struct {
	Kind Kind
	// Number is also a boolean's 0 or 1, and a node's id.
	Number float64
	Text   string
}

// Types is a room's reflection. It never changes, so states share it.
type Types struct {
	Dialect Dialect
	root    *Type
	byID    map[int]*Type
}

// Type is a class of objects. Its fields include the inherited ones.
type Type struct{ Fields []Field }

// Field is a member of a class.
type Field struct {
	Name string
	form
}

// form says how a value is written.
type form struct {
	kind  Kind
	read  func(*wire.Reader) Value
	class *Type
	item  *form
}

var collections = map[string]Kind{"map": Map, "array": Array, "set": Set, "collection": Set, "stream": Set}

func number(read func(*wire.Reader) float64) form {
	return form{kind: Number, read: func(r *wire.Reader) Value { return Value{Kind: Number, Number: read(r)} }}
}

func signed(size int) form {
	return number(func(r *wire.Reader) float64 { return float64(r.Int(size)) })
}

func unsigned(size int) form {
	return number(func(r *wire.Reader) float64 { return float64(r.Uint(size)) })
}

func float(size int) form { return number(func(r *wire.Reader) float64 { return r.Float(size) }) }

var primitives = map[string]form{
	"int8": signed(1), "int16": signed(2), "int32": signed(4), "int64": signed(8), "bigint64": signed(8),
	"uint8": unsigned(1), "uint16": unsigned(2), "uint32": unsigned(4), "uint64": unsigned(8), "biguint64": unsigned(8),
	"float32": float(4), "float64": float(8), "number": number((*wire.Reader).Number),
	"string":  {kind: String, read: func(r *wire.Reader) Value { return Value{Kind: String, Text: r.Text()} }},
	"boolean": {kind: Bool, read: func(r *wire.Reader) Value { return Value{Kind: Bool, Number: float64(min(r.Uint(1), 1))} }},
}

func quantized(low, high float64, bits int, wraps bool) form {
	span := float64(uint64(1) << bits)
	switch {
	case wraps:
	case low == -high: // an even span puts zero on a step
		span -= 2
	default:
		span--
	}
	// The inner conversion forbids a fused multiply-add, which would round unlike the client.
	return number(func(r *wire.Reader) float64 { return low + float64(float64(r.Uint(bits/8))/span*(high-low)) })
}
