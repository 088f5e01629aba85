package minecraft

// This file reads stacks of items, and finds what their makers called them.

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"strings"
)

// maxLabels bounds the labels that are kept for reuse. A large model has a few hundred bones.
const maxLabels = 4096

// stack is an item as it was read. An empty one is item 0, air.
type stack struct {
	id    int32
	count int
	// whole is false if its end wasn't found.
	whole bool
}

// itemNames are the values of an item that tell it from others of its kind. They point into the packet.
type itemNames struct {
	// model is its item_model, and variant the first string of its custom model data.
	model, variant []byte
	// customName and itemName are encoded texts.
	customName, itemName []byte
	// number is its custom model data, or the first float of that.
	number    float64
	hasNumber bool
}

// itemReading is the state of reading items.
type itemReading struct {
	// start and modded are the reader's position and the world's flag before the items.
	start  int
	modded bool
	// passed is true once the packet at hand has been read past an item's components.
	passed bool
	// distrusted makes the first item with components end the packet.
	distrusted bool
	labels     map[labelKey]string
}

type labelKey struct {
	words, number uint64
	item          int32
	hasNumber     bool
}

// item reads a stack, and notes what names it in names, unless that is nil.
func (d *Decoder) item(names *itemNames) stack {
	r, s := &d.r, stack{whole: true}
	switch {
	case d.layout.ItemComponents:
		if count := int(r.varInt()); count > 0 {
			s.id, s.count = r.varInt(), count
			if r.left() >= 2 && r.data[r.pos]|r.data[r.pos+1] == 0 {
				r.pos += 2 // most items add and remove nothing
			} else {
				s.whole = d.components(names)
			}
		}
	case d.layout.ShortItems:
		if id := int32(int16(r.u16())); id >= 0 {
			if s.id, s.count = id, int(int8(r.u8())); d.layout.ItemDamage {
				r.u16()
			}
			d.itemNBT(names)
		}
	case r.bool():
		s.id, s.count = r.varInt(), int(int8(r.u8()))
		d.itemNBT(names)
	}
	return s
}

// components reads those of a packet's own item, and reports whether it found their end.
func (d *Decoder) components(names *itemNames) bool {
	r, state := &d.r, &d.out.items
	if r.left() == 0 || r.data[r.pos] == 0 {
		return d.patch(nil, 0) // it adds none
	}
	if state.distrusted {
		return false
	}
	whole := d.patch(names, 0)
	state.passed = state.passed || whole || r.failed()
	return whole
}

// beginItems comes before the part of a packet that may hold items.
func (d *Decoder) beginItems() {
	state := &d.out.items
	state.start, state.modded, state.passed, state.distrusted = d.r.pos, d.world.modded, false, false
}

// rewindItems follows a packet that made no sense. If that was after an item's components, their table may be at
// fault as well as the server. It then reports that the packet is to be read again, as far as those components.
func (d *Decoder) rewindItems() bool {
	state := &d.out.items
	if state.passed {
		d.r, d.world.modded, state.distrusted = reader{data: d.r.data, pos: state.start}, state.modded, true
	}
	return state.passed
}

func (n *itemNames) found() bool {
	return n.hasNumber || len(n.model)+len(n.variant)+len(n.customName)+len(n.itemName) > 0
}

// note takes a component's value, which is well formed.
func (n *itemNames) note(component string, value []byte, lists bool) {
	r := reader{data: value}
	switch component {
	case "item_model":
		n.model = r.bytes()
		if _, path, found := bytes.Cut(n.model, []byte(":")); found {
			n.model = path
		}
	case "custom_name":
		n.customName = value
	case "item_name":
		n.itemName = value
	case "custom_model_data":
		if !lists {
			n.number, n.hasNumber = float64(r.varInt()), true
			return
		}
		if floats := r.count(4); floats > 0 {
			n.number, n.hasNumber = r.f32(), true
			r.take(4 * (floats - 1))
		}
		if r.bytes(); r.count(1) > 0 { // the flags, then the strings
			n.variant = r.bytes()
		}
	}
}

// itemNBT reads an item's data before 1.20.5.
func (d *Decoder) itemNBT(names *itemNames) {
	r := &d.r
	switch root := d.rootTag(); {
	case root == tagEnd:
	case root != tagCompound || names == nil:
		r.skipTag(root, 0)
	default:
		r.namesInNBT(names, false)
	}
}

// namesInNBT reads the members of an item's compound, or of the one in it that is called "display".
func (r *reader) namesInNBT(names *itemNames, inDisplay bool) {
	for tag := r.u8(); tag != tagEnd; tag = r.u8() {
		switch key := r.nbtString(); {
		case inDisplay && tag == tagString && string(key) == "Name":
			names.customName = r.nbtString()
		case !inDisplay && tag == tagCompound && string(key) == "display":
			r.namesInNBT(names, true)
		case !inDisplay && tag <= tagDouble && string(key) == "CustomModelData":
			names.number, names.hasNumber = math.Floor(r.nbtNumber(tag)), true
		default:
			r.skipTag(tag, 1)
		}
	}
}

// label is an item's model, or else the string of its custom model data. Failing those it is
// its given name or its kind, and then "#" and the number of its custom model data.
func (d *Decoder) label(item int32, n *itemNames) string {
	if d.r.failed() {
		return ""
	}
	key := labelKey{item: item, number: math.Float64bits(n.number), hasNumber: n.hasNumber}
	for i, words := range [...][]byte{n.model, n.variant, n.customName, n.itemName} {
		key.words += hash(uint8(i), words)
	}
	state := &d.out.items
	label, seen := state.labels[key]
	if !seen {
		if state.labels == nil || len(state.labels) == maxLabels {
			state.labels = map[labelKey]string{}
		}
		label = d.newLabel(item, n)
		state.labels[key] = label
	}
	return label
}

func (d *Decoder) newLabel(item int32, n *itemNames) string {
	if model := cmp.Or(string(n.model), string(n.variant)); model != "" {
		return plain(clip(model))
	}
	name := cmp.Or(d.givenName(n.customName), d.givenName(n.itemName))
	if !n.hasNumber {
		return name
	}
	bits := 64
	if d.layout.ModelDataLists {
		bits = 32
	}
	return join(cmp.Or(name, d.version.ItemName(item)), "#"+strconv.FormatFloat(n.number, 'f', -1, bits))
}

// givenName is empty for a blank name, which plugins use to hide one.
func (d *Decoder) givenName(text []byte) string {
	if len(text) == 0 {
		return ""
	}
	if !d.layout.ItemComponents {
		return strings.TrimSpace(plain(jsonText([]byte(javaString(text)))))
	}
	r := reader{data: text}
	return strings.TrimSpace(plain(r.nbtText(r.u8(), 0)))
}
