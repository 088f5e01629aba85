package native

import (
	"fmt"
	"math"

	"ticktap/decode/value"
	"ticktap/model/event"
)

// reader turns values into fields, and notes what is wrong with them.
type reader struct {
	strings value.Interner
	// within is the entity or correction being read.
	within value.Value
	// faults counts the message's mistakes, and first describes the first.
	faults  int
	first   string
	speller speller
}

func (r *reader) reset() { r.faults, r.first, r.speller.found = 0, "", r.speller.found[:0] }

// fault words only the first mistake, as a message may repeat it a million times.
func (r *reader) fault(words func() string) {
	if r.faults++; r.faults > 1 {
		return
	}
	r.first = words()
	if id := r.within.Get("id").AppendText(nil); len(id) > 0 {
		r.first = fmt.Sprintf("entity %.64q: %s", id, r.first)
	}
}

func (r *reader) wrong(v value.Value, want string) {
	r.fault(func() string { return fmt.Sprintf("%q must be %s, not %s", v.Key(), want, describe(v)) })
}

func (r *reader) wrongItem(list, item value.Value, want string) {
	r.fault(func() string { return fmt.Sprintf("%q must hold %s, not %s", list.Key(), want, describe(item)) })
}

func describe(v value.Value) string {
	switch v.Kind() {
	case value.Number:
		return fmt.Sprintf("%.32s", v.AppendText(nil))
	case value.String:
		return fmt.Sprintf("the string %.32q", v.Bytes())
	case value.Array:
		return fmt.Sprintf("an array of %d", v.Len())
	default:
		return v.Kind().String()
	}
}

func sane(v value.Value) bool {
	return v.Kind() == value.Number && math.Abs(v.Float()) <= event.MaxNumber
}

func (r *reader) number(v value.Value) float64 {
	if !sane(v) {
		r.wrong(v, "a number within ±1e15")
	}
	return v.Float()
}

func (r *reader) count(v value.Value) int64 {
	if !sane(v) || v.Float() != math.Trunc(v.Float()) {
		r.wrong(v, "a whole number within ±1e15")
		return 0
	}
	return int64(v.Float())
}

func (r *reader) boolean(v value.Value) bool {
	if v.Kind() != value.Bool {
		r.wrong(v, "true or false")
	}
	return v.Bool()
}

// name returns "" for null.
func (r *reader) name(v value.Value) string {
	if v.Given() && v.Kind() != value.String {
		r.wrong(v, "a string")
	}
	return r.strings.String(v.Bytes())
}

// optionalID returns "" for null.
func (r *reader) optionalID(v value.Value) string {
	if k := v.Kind(); v.Given() && k != value.String && k != value.Number {
		r.wrong(v, "a string or a number")
	}
	return r.strings.Text(v)
}

// list returns v if it is an array, and else a value with no members.
func (r *reader) list(v value.Value) value.Value {
	if v.Given() && v.Kind() != value.Array {
		r.wrong(v, "an array")
		return value.Value{}
	}
	return v
}

// numbers fills dst from an array, which may be as short as least.
func (r *reader) numbers(v value.Value, dst []float64, least int, want string) {
	if v.Kind() != value.Array || v.Len() < least || v.Len() > len(dst) {
		r.wrong(v, want)
		return
	}
	for i, item := range v.Members() {
		if !sane(item) {
			r.wrongItem(v, item, "numbers within ±1e15")
			return
		}
		dst[i] = item.Float()
	}
}

func (r *reader) vector(v value.Value) (vec event.Vec) {
	r.numbers(v, vec[:], 2, "2 or 3 numbers")
	return vec
}

// position reads a vector, or an object with some of the axes.
func (r *reader) position(v value.Value) (pos event.Vec, axes event.Parts) {
	if v.Kind() != value.Object {
		return r.vector(v), event.PartPos
	}
	for i, name := range [...]string{"x", "y", "z"} {
		if axis := v.Get(name); sane(axis) {
			pos[i], axes = axis.Float(), axes|event.PartX<<i
		} else if present(axis) {
			r.wrongItem(v, axis, "numbers within ±1e15")
			return pos, 0
		}
	}
	if axes != event.PartPos {
		r.speller.check(v, &axisKeys)
	}
	if axes == 0 {
		r.wrong(v, `2 or 3 numbers, or have "x", "y" or "z"`)
	}
	return pos, axes
}
