package minecraft

// This file finds the end of an item's components, which have no lengths.

import "ticktap/decode/minecraft/internal/shape"

// maxShapeDepth bounds recursion, as items can hold items. It allows for about 20 bundles, one inside the other.
const maxShapeDepth = 64

// patch reads the components that an item adds and removes, and reports whether it found their end.
// It notes what names the item in names, unless that is nil.
func (d *Decoder) patch(names *itemNames, depth int) bool {
	r := &d.r
	added, removed := r.count(1), r.count(1)
	for range added {
		if !d.component(names, depth) {
			return false
		}
	}
	for range removed {
		r.varInt()
	}
	return true
}

func (d *Decoder) component(names *itemNames, depth int) bool {
	r := &d.r
	name, layout, known := d.version.Component(r.varInt())
	start := r.pos
	if !known || !d.skipShape(layout, depth+1) {
		return false
	}
	if names != nil {
		names.note(name, r.data[start:r.pos], d.layout.ModelDataLists)
	}
	return true
}

// skipShape reports whether it found the value's end. Each element of a list takes a byte or more, so the packet's size bounds the work.
func (d *Decoder) skipShape(s shape.Shape, depth int) bool {
	if depth > maxShapeDepth {
		return false
	}
	for i := range s {
		if !d.skipStep(&s[i], depth) {
			return false
		}
	}
	return !d.r.failed()
}

func (d *Decoder) skipStep(step *shape.Step, depth int) bool {
	r := &d.r
	switch step.Op {
	case shape.Unknown:
		return false
	case shape.Bytes:
		r.take(step.Size)
	case shape.VarInt:
		r.varInt()
	case shape.String:
		r.bytes()
	case shape.NBT:
		d.skipNBT()
	case shape.IDSet:
		r.skipIDSet()
	case shape.Stack:
		if r.varInt() > 0 {
			r.varInt()
			return d.patch(nil, depth+1)
		}
	case shape.Patch:
		return d.patch(nil, depth+1)
	case shape.Component:
		return d.component(nil, depth)
	case shape.List:
		for range r.count(1) {
			if !d.skipShape(step.Branches[0], depth+1) {
				return false
			}
		}
	case shape.Holder:
		return r.varInt() != 0 || d.skipShape(step.Branches[0], depth+1)
	case shape.Switch:
		branch := uint32(r.varInt())
		return branch < uint32(len(step.Branches)) && d.skipShape(step.Branches[branch], depth+1)
	case shape.Part:
		return d.skipShape(step.Branches[0], depth+1)
	}
	return true
}

// skipIDSet reads 0 and a tag's name, or one more than a count and that many ids.
func (r *reader) skipIDSet() {
	n := r.varInt()
	if n == 0 {
		r.bytes()
		return
	}
	for range r.bounded(n-1, 1) {
		r.varInt()
	}
}
