package mapping

import (
	"slices"

	"ticktap/decode/value"
)

// maxTuple bounds the values of one packed entity.
const maxTuple = 64

func (r *rule) readGroup(e entry) {
	n := e.number()
	if r.group = int(n); n < 1 || n > maxTuple || n != float64(r.group) {
		e.fail("give the number of values that each entity takes, from 1 to 64", "%g is out of range", n)
	}
}

func (r *rule) readColumns(e entry) {
	if r.columns = e.paths(entry.path); len(r.columns) > maxTuple {
		e.fail("list only the arrays that the rule uses", "there are more than %d", maxTuple)
	}
}

// eachEntity calls visit in the scope of each entity of a list, and reports whether that was there.
func (d *Decoder) eachEntity(r *rule, l *list, visit func()) bool {
	if r.group == 0 && r.columns == nil {
		return d.each(l.path, visit)
	}
	filled := r.columns == nil
	present := d.each(l.path, func() {
		top := len(d.scopes) - 1
		holder, width := d.scopes[top], r.group
		if d.cells = d.cells[:0]; r.columns != nil {
			width, filled = len(r.columns), d.zip(r.columns) || filled
		} else {
			for _, v := range holder.Members() {
				d.cells = append(d.cells, v)
			}
		}
		for i := range len(d.cells) / width {
			d.scopes[top] = scope{Value: holder.Value, index: i, tuple: d.cells[i*width : (i+1)*width]}
			visit()
		}
		d.scopes[top] = holder
	})
	return present && filled
}

// zip interleaves arrays into the cells. The first says how many entities there are, if it is there.
func (d *Decoder) zip(columns []*path) bool {
	first := d.get(columns[0])
	size := min(first.Len(), maxKnown) * len(columns)
	d.cells = slices.Grow(d.cells, size)[:size]
	clear(d.cells)
	for slot, p := range columns {
		for i, v := range d.get(p).Members() {
			if at := i*len(columns) + slot; at < size {
				d.cells[at] = v
			}
		}
	}
	return first.Kind() == value.Array
}

// intoTuple takes a path's first step within a packed entity.
func (s step) intoTuple(tuple []value.Value) value.Value {
	if s.index < 0 || s.index >= len(tuple) {
		return value.Value{}
	}
	return tuple[s.index]
}
