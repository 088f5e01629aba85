package alias

import (
	"reflect"
	"unsafe"
)

// path is the way from the root to a value.
type path struct {
	parent *path
	step   string
}

func (p *path) String() string {
	if p == nil {
		return ""
	}
	return p.parent.String() + p.step
}

// block is the memory that one reference leads to.
type block struct {
	ref        reflect.Value
	start, end uintptr
	at         *path
}

func (b block) String() string { return b.at.String() + " (" + b.ref.Type().String() + ")" }

type identity struct {
	start, end uintptr
	length     int
	of         reflect.Type
}

type walker struct {
	opaque Filter
	queue  []block
	seen   map[identity]bool
	fields map[reflect.Type][]field
}

// walk calls enter once for each block, nearest first so that paths are short, and looks inside if it returns true.
func walk(root any, opaque Filter, enter func(block) bool) {
	w := walker{opaque: opaque, seen: map[identity]bool{}, fields: map[reflect.Type][]field{}}
	w.scan(addressable(reflect.ValueOf(root)), nil)
	for i := 0; i < len(w.queue); i++ {
		if b := w.queue[i]; enter(b) {
			w.open(b)
		}
	}
}

func addressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// open scans what a block holds.
func (w *walker) open(b block) {
	switch b.ref.Kind() {
	case reflect.Pointer:
		w.scan(b.ref.Elem(), b.at)
	case reflect.Slice:
		w.scanElements(b.ref, b.at)
	case reflect.Map:
		if t := b.ref.Type(); !w.refers(t.Key()) && !w.refers(t.Elem()) {
			return
		}
		keys, values := &path{b.at, "[key]"}, &path{b.at, "[]"}
		for entry := b.ref.MapRange(); entry.Next(); {
			w.scan(addressable(entry.Key()), keys)
			w.scan(addressable(entry.Value()), values)
		}
	}
}

func (w *walker) scanElements(v reflect.Value, at *path) {
	if w.refers(v.Type().Elem()) {
		at = &path{at, "[]"}
		for i := range v.Len() {
			w.scan(v.Index(i), at)
		}
	}
}

// scan queues the references within v, which must be addressable.
func (w *walker) scan(v reflect.Value, at *path) {
	switch v.Kind() {
	case reflect.Struct:
		for _, f := range w.fieldsOf(v.Type()) {
			// NewAt lifts the ban on reading an unexported field.
			if inner := reflect.NewAt(f.of, unsafe.Add(v.Addr().UnsafePointer(), f.offset)).Elem(); !inner.IsZero() {
				w.scan(inner, &path{at, f.step})
			}
		}
	case reflect.Array:
		w.scanElements(v, at)
	case reflect.Interface:
		if !v.IsNil() {
			w.scan(addressable(v.Elem()), &path{at, ".(" + v.Elem().Type().String() + ")"})
		}
	case reflect.Pointer:
		w.add(v, v.Pointer(), v.Type().Elem().Size(), at)
	case reflect.Slice:
		w.add(v, v.Pointer(), uintptr(v.Cap())*v.Type().Elem().Size(), at)
	case reflect.Map, reflect.Chan, reflect.UnsafePointer:
		w.add(v, v.Pointer(), 1, at)
	case reflect.Func:
		// A function value points to its code's address and then its captures. One with none is not on the heap.
		closure := *(*unsafe.Pointer)(v.Addr().UnsafePointer())
		if closure != nil && !inProgram(uintptr(closure)) {
			w.add(v, uintptr(closure), 1, at)
			if first := (*[2]uintptr)(closure)[1]; first >= lowestHeapAddress {
				w.add(v, first, 1, &path{at, ".captured"})
			}
		}
	}
}

// lowestHeapAddress tells a captured pointer from a captured count.
const lowestHeapAddress = 1 << 26

func (w *walker) add(ref reflect.Value, start, size uintptr, at *path) {
	if start == 0 || size == 0 || w.opaque.has(ref) {
		return
	}
	id := identity{start: start, end: start + size, of: ref.Type()}
	if ref.Kind() == reflect.Slice {
		id.length = ref.Len()
	}
	if !w.seen[id] {
		w.seen[id] = true
		w.queue = append(w.queue, block{addressable(ref), id.start, id.end, at})
	}
}

type field struct {
	step   string
	offset uintptr
	of     reflect.Type
}

// fieldsOf returns the fields of a struct that can hold a reference.
func (w *walker) fieldsOf(t reflect.Type) []field {
	fields, known := w.fields[t]
	if !known {
		for f := range t.Fields() {
			if w.refers(f.Type) {
				fields = append(fields, field{"." + f.Name, f.Offset, f.Type})
			}
		}
		w.fields[t] = fields
	}
	return fields
}

// refers reports whether a value of type t can lead to memory that can be written. A string can't.
func (w *walker) refers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		return len(w.fieldsOf(t)) > 0
	case reflect.Array:
		return w.refers(t.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return true
	}
	return false
}
