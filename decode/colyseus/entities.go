package colyseus

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"ticktap/decode/colyseus/schema"
	"ticktap/model/event"
)

const (
	// partDepth is how far below its entity a part may lie, as transform.position does.
	partDepth = 2
	// maxPath bounds the names in an id, for objects may hold each other.
	maxPath = 8
	// maxLinks bounds the search for the home of an object that very many share.
	maxLinks = 16
)

// entities finds what moves in a state, looking only at the nodes that changed.
type entities struct {
	byRef map[int]entity
	taken map[string]bool

	// The rest is a cache, or lasts for one update.
	shapes map[*schema.Type]*shape
	state  *schema.State
	refs   []int
}

type entity struct {
	// home is the place that it is named after. At another, it is another entity.
	home schema.Link
	kind string
	last event.Update
}

func newEntities() entities {
	return entities{byRef: map[int]entity{}, taken: map[string]bool{}, shapes: map[*schema.Type]*shape{}}
}

func (e *entities) clone() entities {
	return entities{byRef: maps.Clone(e.byRef), taken: maps.Clone(e.taken), shapes: maps.Clone(e.shapes)}
}

// update adds the last message's changes to s. whole says that the state is a new one.
func (e *entities) update(state *schema.State, whole bool, s *event.Snapshot) {
	e.state, e.refs = state, e.refs[:0]
	for _, ref := range state.Changed() {
		e.note(ref, partDepth)
	}
	if whole {
		e.refs = slices.AppendSeq(e.refs, maps.Keys(e.byRef))
	}
	slices.Sort(e.refs)
	e.refs = slices.Compact(e.refs)

	// Those that left go first, to free their ids for any that replace them.
	for _, ref := range e.refs {
		old, known := e.byRef[ref]
		if known && (whole || !e.isEntity(state.Node(ref)) || e.home(state.Node(ref)) != old.home) {
			s.Removed = append(s.Removed, old.last.ID)
			delete(e.byRef, ref)
			delete(e.taken, old.last.ID)
		}
	}
	for _, ref := range e.refs {
		e.report(ref, s)
	}
	s.Removed = slices.DeleteFunc(s.Removed, func(id string) bool { return e.taken[id] })
}

// note lists a node, and the objects that it may be a part of.
func (e *entities) note(ref, depth int) {
	e.refs = append(e.refs, ref)
	n := e.state.Node(ref)
	if n == nil || n.Kind != schema.Object || depth == 0 {
		return
	}
	for _, link := range n.Links[:min(len(n.Links), maxLinks)] {
		if e.state.Node(link.Parent).Kind == schema.Object {
			e.note(link.Parent, depth-1)
		}
	}
}

func (e *entities) report(ref int, s *event.Snapshot) {
	n := e.state.Node(ref)
	it, known := e.byRef[ref]
	if !known && !e.isEntity(n) {
		return
	}
	u := e.pose(e.object(n))
	if u.ID = it.last.ID; !known {
		if !u.Set.Has(event.PartPos) {
			return
		}
		it.home, it.kind = e.home(n), e.kind(n)
		u.ID = e.claim(e.name(n, maxPath), it.kind, ref)
	}
	if u == it.last {
		return
	}
	it.last = u
	e.byRef[ref] = it
	if !known {
		u.Type, u.Set = it.kind, u.Set|event.PartType
	}
	s.Entities = append(s.Entities, u)
}

// isEntity reports whether n has a position and is no mere part of what holds it.
func (e *entities) isEntity(n *schema.Node) bool {
	o := e.object(n)
	if e.position(o).node == nil {
		return false
	}
	holder := e.object(e.state.Node(e.home(n).Parent))
	if n.ID == 0 || holder.node == nil {
		return true
	}
	for r := rolePosition; r <= roleRotation; r++ {
		if e.child(holder, r).node == n {
			return false
		}
	}
	// A bare vector beside a position is a scale, an aim or the like.
	return !o.shape.vector || e.position(holder).node == nil
}

// home picks among the places that hold n: a map, then another collection, then a field.
func (e *entities) home(n *schema.Node) (best schema.Link) {
	for i, link := range n.Links[:min(len(n.Links), maxLinks)] {
		switch kind := e.state.Node(link.Parent).Kind; {
		case kind == schema.Map:
			return link
		case i == 0, kind != schema.Object && e.state.Node(best.Parent).Kind == schema.Object:
			best = link
		}
	}
	return best
}

// kind returns the name of the collection or field that holds n.
func (e *entities) kind(n *schema.Node) string {
	home := e.home(n)
	if parent := e.state.Node(home.Parent); parent.Kind != schema.Object {
		home = e.home(parent)
	}
	return cmp.Or(home.Key, "state")
}

func (e *entities) name(n *schema.Node, depth int) string {
	home := e.home(n)
	parent, id := e.state.Node(home.Parent), e.object(n).get(roleID)
	switch {
	case n.ID == 0:
		return "state"
	case parent.Kind == schema.Object && parent.ID != 0 && depth > 0:
		return e.name(parent, depth-1) + "." + home.Key
	case home.Key != "":
		return home.Key
	case id.Kind == schema.Number:
		return strconv.FormatFloat(id.Number, 'f', -1, 64)
	}
	return cmp.Or(id.Text, strconv.Itoa(n.ID))
}

// claim returns an id that no other entity has.
func (e *entities) claim(id, kind string, ref int) string {
	if e.taken[id] {
		id = kind + "/" + id
	}
	for e.taken[id] {
		id += "#" + strconv.Itoa(ref)
	}
	e.taken[id] = true
	return id
}
