// Package slot lets a rule keep its own state for each entity, without the
// client knowing of it, and at the cost of an index into an array.
package slot

// Key identifies an entity for as long as its world lasts. The zero key is nobody's.
type Key struct{ index, serial uint32 }

// Index is a small number that no other present entity has. A later one may reuse it.
func (k Key) Index() int { return int(k.index) }

// Keys hands out keys, and reuses the indexes of entities that have gone.
type Keys struct {
	free         []uint32
	used, serial uint32
}

// New returns a key that has not been given before.
func (k *Keys) New() Key {
	k.serial++
	if last := len(k.free) - 1; last >= 0 {
		index := k.free[last]
		k.free = k.free[:last]
		return Key{index, k.serial}
	}
	k.used++
	return Key{k.used - 1, k.serial}
}

// Release takes back the key of an entity that has gone.
func (k *Keys) Release(key Key) { k.free = append(k.free, key.index) }

// Clone returns an independent copy.
func (k Keys) Clone() Keys {
	k.free = append([]uint32(nil), k.free...)
	return k
}

// pageSize is small, so that a table costs little for entities that never use it.
const pageSize = 32

type cell[T any] struct {
	serial uint32
	value  T
}

// Table holds a T for each entity. The zero table is empty.
// T must hold no slice, map or pointer to memory that changes, because Clone copies it as it is.
type Table[T any] struct{ pages []*[pageSize]cell[T] }

// Of returns an entity's value, which starts as zero. The pointer stays valid while the entity is present.
func (t *Table[T]) Of(k Key) *T {
	if v := t.Find(k); v != nil {
		return v
	}
	return t.add(k)
}

// Find returns an entity's value, or nil if [Table.Of] was never called for it.
func (t *Table[T]) Find(k Key) *T {
	if n := int(k.index / pageSize); n < len(t.pages) && t.pages[n] != nil {
		if c := &t.pages[n][k.index%pageSize]; c.serial == k.serial {
			return &c.value
		}
	}
	return nil
}

func (t *Table[T]) add(k Key) *T {
	n := int(k.index / pageSize)
	for len(t.pages) <= n {
		t.pages = append(t.pages, nil)
	}
	if t.pages[n] == nil {
		t.pages[n] = new([pageSize]cell[T])
	}
	c := &t.pages[n][k.index%pageSize]
	*c = cell[T]{serial: k.serial}
	return &c.value
}

// Delete drops an entity's value.
func (t *Table[T]) Delete(k Key) {
	if t.Find(k) != nil {
		t.pages[k.index/pageSize][k.index%pageSize] = cell[T]{}
	}
}

// Clear drops all values.
func (t *Table[T]) Clear() { t.pages = nil }

// Clone returns an independent copy.
func (t Table[T]) Clone() Table[T] {
	pages := make([]*[pageSize]cell[T], len(t.pages))
	for i, page := range t.pages {
		if page != nil {
			pages[i] = new(*page)
		}
	}
	return Table[T]{pages}
}
