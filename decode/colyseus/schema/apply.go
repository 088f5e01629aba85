package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ticktap/decode/colyseus/wire"
)

// The operations. Add and delete are also bits of the others.
const (
	opClear         = 10
	opReverse       = 15
	opDeleteByID    = 33
	opDelete        = 64
	opDeleteAndMove = 96
	opAdd           = 128
	opAddByID       = 129
	opDeleteAndAdd  = 192

	markSubclass = 0xd5
	markSwitch   = 0xff
)

const (
	// maxSlots keeps a state near 128 MiB. A node takes about as much as nodeCost slots.
	maxSlots = 2 << 20
	nodeCost = 4
	// maxWork bounds a message whose every operation shifts or searches a long array.
	maxWork = 1 << 26
	// maxGap bounds how far past its end an array may be written, as filtered ones are.
	maxGap = 1 << 16
)

var errTooLarge = errors.New("the state or its change is too large")

// Apply takes a full state or a patch. It keeps all that it could read, even with an error.
func (s *State) Apply(data []byte) error {
	for _, id := range s.changed {
		if n := s.nodes[id]; n != nil {
			n.changed = false
		}
	}
	s.changed, s.work = s.changed[:0], 0
	var skipped error
	r, n := &wire.Reader{Rest: data}, s.root()
	for len(r.Rest) > 0 {
		switch op := byte(r.Uint(1)); {
		case s.slots > maxSlots || s.work > maxWork:
			r.Fail(errTooLarge)
		case op == markSwitch:
			s.closeHoles(n)
			id := r.Index()
			if next := s.nodes[id]; next != nil {
				n = next
				continue
			}
			if skipped == nil {
				skipped = fmt.Errorf("it changes object %d, which the state doesn't hold", id)
			}
			s.skipNode(r)
		case n.Kind == Object:
			s.changeField(r, n, op)
		case op == opClear:
			s.empty(n)
		case n.places != nil:
			s.changeKeyed(r, n, op)
		default:
			s.changeArray(r, n, op)
		}
	}
	s.closeHoles(n)
	s.collect()
	return cmp.Or(skipped, r.Err)
}

// skipNode looks for the next switch to a known node, as the client does.
func (s *State) skipNode(r *wire.Reader) {
	for ; len(r.Rest) > 0; r.Take(1) {
		if ahead := *r; ahead.Skip(markSwitch) && s.nodes[ahead.Index()] != nil && ahead.Err == nil {
			return
		}
	}
}

// read returns the value that follows an operation, which is absent if there is none.
func (s *State) read(r *wire.Reader, f *form, op byte) (v Value) {
	switch {
	case op == opDelete:
	case f.read != nil:
		v = f.read(r)
	default:
		v = s.readNode(r, *f, op)
	}
	if r.Err != nil {
		return Value{}
	}
	return v
}

func (s *State) readNode(r *wire.Reader, f form, op byte) Value {
	id, adds := r.Index(), op&opAdd != 0
	if f.kind == Object && adds && r.Skip(markSubclass) {
		f.class = cmp.Or(s.types.byID[r.Index()], f.class)
	}
	switch n := s.nodes[id]; {
	case r.Err != nil, n == nil && f.kind == Object && !adds:
		return Value{}
	case n == nil:
		s.create(id, &f)
	case n.Kind != f.kind || n.item != nil && n.item.kind != f.item.kind:
		r.Fail(fmt.Errorf("object %d changes its kind", id))
	}
	return Value{Kind: f.kind, Number: float64(id)}
}

func (s *State) changeField(r *wire.Reader, n *Node, code byte) {
	op, index := code&opDeleteAndAdd, int(code&^opDeleteAndAdd)
	if index >= len(n.Type.Fields) {
		r.Fail(fmt.Errorf("object %d has no field %d", n.ID, index))
		return
	}
	if v := s.read(r, &n.Type.Fields[index].form, op); v.Kind != Absent || op == opDelete {
		s.put(n, index, v)
	}
}

func (s *State) changeKeyed(r *wire.Reader, n *Node, op byte) {
	index := r.Index()
	k, known := key{index: index}, true
	if n.Kind == Map {
		k.index = 0
		if op&opAdd != 0 {
			k.name = r.Text()
		} else {
			k.name, known = n.keys[index]
		}
	}
	v := s.read(r, n.item, op)
	place, held := n.places[k]
	switch {
	case r.Err != nil || !known:
	case op == opDelete:
		if held {
			s.put(n, place, Value{})
		}
		delete(n.places, k)
		delete(n.keys, index)
	case v.Kind != Absent:
		if !held {
			place = len(n.slots)
			n.places[k], n.slots = place, append(n.slots, slot{key: k})
			s.slots++
		}
		if n.Kind == Map {
			if n.keys[index] = k.name; len(n.keys) > maxSlots {
				r.Fail(errTooLarge)
			}
		}
		s.put(n, place, v)
	}
}

func (s *State) changeArray(r *wire.Reader, n *Node, op byte) {
	if op == opReverse {
		s.work += len(n.slots)
		slices.Reverse(n.slots)
		return
	}
	index := r.Index()
	if op == opDeleteByID || op == opAddByID {
		if index = s.find(n, index); op == opDeleteByID {
			op = opDelete
		}
	}
	previous, v := n.Field(index), s.read(r, n.item, op)
	if r.Err != nil {
		return
	}
	if op&opDeleteAndAdd == opDelete && index < len(n.slots) {
		s.put(n, index, Value{})
	}
	// The first patch may repeat the adds of the full state.
	if v.Kind == Absent || v == previous {
		return
	}
	if index > len(n.slots)+maxGap {
		r.Fail(fmt.Errorf("index %d is far past the end of an array of %d", index, len(n.slots)))
		return
	}
	before := len(n.slots)
	switch {
	case op == opAdd && previous.Kind != Absent && (index == 0 || dialects[s.types.Dialect].insertsAnywhere):
		n.slots = slices.Insert(n.slots, index, slot{})
		s.work += before - index
	case op == opDeleteAndMove && index < before:
		n.slots = slices.Delete(n.slots, index, index+1)
		s.work += before - index
	}
	if gap := index - len(n.slots); gap >= 0 {
		n.slots, n.holes = append(n.slots, make([]slot, gap+1)...), n.holes+gap
	}
	s.slots += len(n.slots) - before
	s.put(n, index, v)
}

// find returns the index of an object in an array, or else the array's length.
func (s *State) find(n *Node, id int) int {
	if s.nodes[id] != nil {
		for i := range n.slots {
			if s.work++; n.slots[i].Kind == Object && n.slots[i].Number == float64(id) {
				return i
			}
		}
	}
	return len(n.slots)
}
