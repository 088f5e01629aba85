package schema

import (
	"iter"
	"maps"
	"slices"
)

// State is a room's state as its client holds it.
type State struct {
	types *Types
	nodes map[int]*Node
	// changed lists the nodes that the last message touched, and loose those that lost their last link.
	changed, loose []int
	// slots counts the fields and items held, and work the steps that this message took.
	slots, work int
}

// Node is an object or a collection.
type Node struct {
	ID   int
	Kind Kind
	// Type is an object's class.
	Type *Type
	// Links are the places that hold the node, oldest first. Without any it is freed.
	Links []Link

	item *form
	// slots are fields, or items in order. Removed items leave holes for a while.
	slots []slot
	holes int
	// A keyed collection finds its slots through places, and a map its keys through keys.
	places map[key]int
	keys   map[int]string

	changed bool
}

// Link is a place that holds a node. Key is a field's name or a map's key.
type Link struct {
	Parent int
	Key    string
}

// key is a name in objects and maps, and an index in other keyed collections.
type key struct {
	name  string
	index int
}

type slot struct {
	key
	Value
}

// NewState returns an empty state.
func NewState(types *Types) *State {
	s := &State{types: types, nodes: map[int]*Node{}}
	s.create(0, &form{kind: Object, class: types.root})
	return s
}

// Clone returns a deep copy.
func (s *State) Clone() *State {
	twin := &State{types: s.types, nodes: make(map[int]*Node, len(s.nodes)), changed: slices.Clone(s.changed), slots: s.slots}
	for id, n := range s.nodes {
		c := *n
		c.Links, c.slots, c.places, c.keys = slices.Clone(n.Links), slices.Clone(n.slots), maps.Clone(n.places), maps.Clone(n.keys)
		twin.nodes[id] = &c
	}
	return twin
}

// root returns the object that holds all else.
func (s *State) root() *Node { return s.nodes[0] }

// Node returns nil for an id that is unknown or was freed.
func (s *State) Node(id int) *Node { return s.nodes[id] }

// Child returns the node that v refers to, or nil.
func (s *State) Child(v Value) *Node {
	if v.Kind < Object {
		return nil
	}
	return s.nodes[int(v.Number)]
}

// Changed lists the nodes that the last message changed, linked, unlinked or freed.
func (s *State) Changed() []int { return s.changed }

// ForgetNumbers unsets every numeric field, for after lost patches any may be stale.
func (s *State) ForgetNumbers() {
	for _, n := range s.nodes {
		for i := range n.slots {
			if n.Kind == Object && n.slots[i].Kind == Number {
				n.slots[i].Value = Value{}
			}
		}
	}
}

// Field returns an object's field, which is absent for a negative index.
func (n *Node) Field(index int) Value {
	if index < 0 || index >= len(n.slots) {
		return Value{}
	}
	return n.slots[index].Value
}

// members yields the fields that are set or the items, in order, with their names. n may be nil.
func (n *Node) members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if n == nil {
			return
		}
		for _, at := range n.slots {
			if at.Kind != Absent && !yield(at.name, at.Value) {
				return
			}
		}
	}
}

func (s *State) create(id int, f *form) {
	n := &Node{ID: id, Kind: f.kind, Type: f.class, item: f.item}
	if f.kind == Object {
		n.slots = make([]slot, len(f.class.Fields))
		for i, field := range f.class.Fields {
			n.slots[i].name = field.Name
		}
	} else if f.kind != Array || dialects[s.types.Dialect].keyedArrays {
		n.places, n.keys = map[key]int{}, map[int]string{}
	}
	s.nodes[id], s.loose = n, append(s.loose, id)
	s.slots += nodeCost + len(n.slots)
}

func (s *State) touch(n *Node) {
	if !n.changed {
		n.changed, s.changed = true, append(s.changed, n.ID)
	}
}

// put is the only writer of slots' values, so that links always mirror them.
func (s *State) put(n *Node, index int, v Value) {
	at := &n.slots[index]
	if at.Value == v {
		return
	}
	link := Link{n.ID, at.name}
	if old := s.Child(at.Value); old != nil {
		s.work += len(old.Links)
		if i := slices.Index(old.Links, link); i >= 0 {
			old.Links = slices.Delete(old.Links, i, i+1)
		}
		if s.touch(old); len(old.Links) == 0 {
			s.loose = append(s.loose, old.ID)
		}
	}
	if child := s.Child(v); child != nil {
		child.Links = append(child.Links, link)
		s.touch(child)
	}
	if v.Kind == Absent {
		n.holes++
	}
	at.Value = v
	s.touch(n)
}

func (s *State) empty(n *Node) {
	for i := range n.slots {
		s.put(n, i, Value{})
	}
	s.slots -= len(n.slots)
	n.slots, n.holes = nil, 0
	clear(n.places)
	clear(n.keys)
}

// collect waits for the end of a message, within which a node may move from one place to another.
func (s *State) collect() {
	for i := 0; i < len(s.loose); i++ {
		if n := s.nodes[s.loose[i]]; n != nil && n.ID != 0 && len(n.Links) == 0 {
			s.empty(n)
			s.slots -= nodeCost
			delete(s.nodes, n.ID)
		}
	}
	s.loose = s.loose[:0]
}

// closeHoles is due on leaving an array. A keyed collection can wait until it is half holes.
func (s *State) closeHoles(n *Node) {
	fewHoles := n.places != nil && n.holes*2 < len(n.slots)
	if n.Kind == Object || n.holes == 0 || fewHoles {
		return
	}
	before := len(n.slots)
	n.slots, n.holes = slices.DeleteFunc(n.slots, func(at slot) bool { return at.Kind == Absent }), 0
	s.work += before
	s.slots -= before - len(n.slots)
	if n.places != nil {
		for i, at := range n.slots {
			n.places[at.key] = i
		}
	}
}
