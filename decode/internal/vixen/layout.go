package vixen

import (
	"errors"
	"slices"
)

// maxPlausibleID is past any id of a running game, and under the bits of any usual float. The top bit marks a scene's object.
const maxPlausibleID, sceneBit = 1 << 24, 1 << 31

// source is how the game's types are known.
type source uint8

const (
	// inferred types are those of the engine that have fitted every snapshot so far.
	inferred source = iota
	// hashed types are the engine's alone, which the join's content hash proves.
	hashed
	described
)

// layout knows which type each index of a record stands for.
type layout struct {
	source source
	// candidates are the registries that the game may have. They agree on all that has been read.
	candidates []*registry
}

// newLayout takes the upper half of the content hash, where games put the manifest hash if they like. given may be nil.
func newLayout(manifest uint32, given *Components) layout {
	if r := byManifest()[manifest]; r != nil {
		return layout{hashed, []*registry{r}}
	}
	if given != nil {
		return layout{described, []*registry{given.registry}}
	}
	return layout{inferred, slices.Clone(usualRegistries())}
}

func (l *layout) types() []component { return l.candidates[0].types }

// parse reads a snapshot into s, and drops the candidates that it doesn't fit.
func (l *layout) parse(s *snapshot, f *frame) error {
	if l.source != inferred {
		return s.parse(f.rest, f.tick, l.types())
	}
	for {
		if s.guess(f, l.types()) == nil {
			return l.dropOthers(s, f)
		}
		if len(l.candidates) == 1 {
			return errors.New("it fits no set of the engine's own components")
		}
		l.candidates = l.candidates[1:]
	}
}

// dropOthers keeps the candidates that read s as the first did. It fails if one can read it in another way.
func (l *layout) dropOthers(s *snapshot, f *frame) (err error) {
	used, types := 0, l.types()
	for i := range s.changes {
		used |= 1 << s.changes[i].index
	}
	l.candidates = slices.DeleteFunc(l.candidates, func(other *registry) bool {
		for i := range types {
			if same := i < len(other.types) && other.types[i].hash == types[i].hash; same || used>>i&1 == 0 {
				continue
			}
			if new(snapshot).guess(f, other.types) == nil {
				err = errors.New("it can be read in two ways")
			}
			return true
		}
		return false
	})
	return err
}

// guess is a stricter parse. A game's type of one 32-bit field has the size of a parent,
// but a parent holds an id, and comes before the transforms.
func (s *snapshot) guess(f *frame, types []component) error {
	if err := s.parse(f.rest, f.tick, types); err != nil {
		return err
	}
	afterTransform := false
	for i := range s.changes {
		c := &s.changes[i]
		role := types[c.index].role
		afterTransform = afterTransform || role == transform
		if role == parent && (afterTransform || c.codes[0]&^sceneBit >= maxPlausibleID) {
			return errNoParent
		}
	}
	return nil
}

var errNoParent = errors.New("a record of a parent's size is no parent")

// describe says how the game is read.
func (l *layout) describe() string {
	if l.source == inferred {
		return "Vixen, taken to have only the engine's components"
	}
	return "Vixen"
}

// advice is for a user whose snapshots can't be read.
func (l *layout) advice() string {
	return [...]string{
		inferred:  "this Vixen game has components of its own, so it needs --components FILE",
		hashed:    "this Vixen game's snapshots are damaged, or from another version of the engine",
		described: "the --components file doesn't fit this Vixen game",
	}[l.source]
}
