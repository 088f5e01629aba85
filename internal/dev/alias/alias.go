// Package alias finds memory that a copy shares with its original. It is for tests of Clone methods.
//
// It follows pointers, slices, maps and interfaces, through unexported fields too. Of a closure it
// sees the closure itself and the first word captured, which for a method value is the receiver.
package alias

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"reflect"
	"slices"
	"sort"
	"unsafe"
)

// Filter chooses among the pointers, slices, maps, channels and functions that a walk meets. Nil chooses none.
type Filter func(reflect.Value) bool

func (f Filter) has(v reflect.Value) bool { return f != nil && f(v) }

// Snapshot is all the memory that a value reached at one moment.
type Snapshot struct {
	opaque Filter
	// blocks are in the order of their addresses. ends[i] is the highest end of those up to i.
	blocks   []block
	ends     []uintptr
	contents [][]byte
}

// Take records what the pointer root reaches. It leaves out what opaque chooses.
func Take(root any, opaque Filter) *Snapshot {
	s := &Snapshot{opaque: opaque}
	walk(root, opaque, func(b block) bool {
		s.blocks = append(s.blocks, b)
		return true
	})
	slices.SortFunc(s.blocks, func(a, b block) int { return cmp.Compare(a.start, b.start) })
	var end uintptr
	for _, b := range s.blocks {
		end = max(end, b.end)
		s.ends, s.contents = append(s.ends, end), append(s.contents, bytes.Clone(contents(b.ref)))
	}
	return s
}

// Shared returns the paths by which other reaches the snapshot's memory, outermost only.
// It passes over package variables, and over what allowed chooses.
func (s *Snapshot) Shared(other any, allowed Filter) (paths []string) {
	walk(other, s.opaque, func(b block) bool {
		before := sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].start >= b.end })
		shared := before > 0 && s.ends[before-1] > b.start
		if shared && !inProgram(b.start) && !allowed.has(b.ref) {
			paths = append(paths, b.String())
		}
		return !shared
	})
	return distinct(paths)
}

// Changed returns the paths of the memory that has been written since the snapshot was taken.
// A slice's spare capacity doesn't count, because appending to it changes nothing that the holder can see.
func (s *Snapshot) Changed() (paths []string) {
	for i, b := range s.blocks {
		if !bytes.Equal(contents(b.ref), s.contents[i]) {
			paths = append(paths, b.String())
		}
	}
	return distinct(paths)
}

// Packages adds to seen the import paths of the types that the snapshot has pointers to.
func (s *Snapshot) Packages(seen map[string]bool) {
	for _, b := range s.blocks {
		if b.ref.Kind() == reflect.Pointer {
			seen[b.ref.Type().Elem().PkgPath()] = true
		}
	}
}

func distinct(paths []string) []string {
	slices.Sort(paths)
	return slices.Compact(paths)
}

var seed = maphash.MakeSeed()

// contents is the memory that ref refers to. For a map it is a digest that doesn't depend on order.
func contents(ref reflect.Value) []byte {
	switch ref.Kind() {
	case reflect.Pointer:
		return unsafe.Slice((*byte)(ref.UnsafePointer()), ref.Type().Elem().Size())
	case reflect.Slice:
		return unsafe.Slice((*byte)(ref.UnsafePointer()), uintptr(ref.Len())*ref.Type().Elem().Size())
	case reflect.Map:
		var sum uint64
		key, value := reflect.New(ref.Type().Key()), reflect.New(ref.Type().Elem())
		for entry := ref.MapRange(); entry.Next(); {
			key.Elem().SetIterKey(entry)
			value.Elem().SetIterValue(entry)
			sum += maphash.Comparable(seed, [2]uint64{maphash.Bytes(seed, contents(key)), maphash.Bytes(seed, contents(value))})
		}
		return contents(reflect.ValueOf(&sum))
	}
	return nil
}

var packageVariable byte

// inProgram tells the program's own data from the heap, which the runtime maps far away from it.
func inProgram(address uintptr) bool {
	const maxProgramSize = 64 << 20
	known := uintptr(unsafe.Pointer(&packageVariable))
	return max(address, known)-min(address, known) < maxProgramSize
}
