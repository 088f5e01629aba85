// Package rig finds the entities that a player sees as one object: a vehicle
// with its riders, or displays that move as one.
//
// It looks at one moment only, so a seek finds the same rigs as playing does.
package rig

import (
	"math"
	"slices"
	"strings"

	"ticktap/model"
	"ticktap/model/event"
)

const (
	// minSize counts the head. A mob with a name tag is easier to read as two rows.
	minSize = 3
	// reach is the widest gap, in blocks, between neighbouring parts.
	reach = 4
	// slack is how much the gap between two rigid parts may change, in blocks. Rounding on the wire stays far below it.
	slack = 0.05
	// leastMove is the distance that shows that a display moves. Signs that only stand near each other are no rig.
	leastMove = 0.25
	// longWay is so far that displays which are still neighbours have come together, however their limbs swing.
	longWay = 4 * reach
	// lookBack is how many earlier displays each is compared with. A model's parts are spawned in a row.
	lookBack = 5
)

// Set has the rigs among some entities, which it knows by their indices. It reuses its memory.
type Set struct {
	heads, sizes []int
	parents      map[string]int
	places       map[event.Vec]int
}

// Head returns the entity that stands for i's rig: the lowest vehicle, or else the first part. It is i if that is in no rig.
func (s *Set) Head(i int) int { return s.heads[i] }

// Size returns the number of entities in i's rig, or 1 if it is in none.
func (s *Set) Size(i int) int { return s.sizes[s.heads[i]] }

// Find replaces the set with the rigs of a whole world, as [model.World.Entities] gives it.
func (s *Set) Find(all []model.Entity) {
	if s.parents == nil {
		s.parents, s.places = map[string]int{}, map[event.Vec]int{}
	}
	s.heads, s.sizes = slices.Grow(s.heads[:0], len(all))[:len(all)], slices.Grow(s.sizes[:0], len(all))[:len(all)]
	for i := range all {
		s.heads[i], s.sizes[i] = i, 0
	}
	s.joinRiders(all)
	s.joinDisplays(all)
	for i := range all {
		s.heads[i] = s.root(i)
		s.sizes[s.heads[i]]++
	}
	for i, head := range s.heads {
		if s.sizes[head] < minSize {
			s.heads[i], s.sizes[i] = i, 1
		}
	}
}

func (s *Set) root(i int) int {
	for s.heads[i] != i {
		s.heads[i] = s.heads[s.heads[i]]
		i = s.heads[i]
	}
	return i
}

func (s *Set) join(a, b int) {
	a, b = s.root(a), s.root(b)
	s.heads[max(a, b)] = min(a, b)
}

func (s *Set) joinRiders(all []model.Entity) {
	const missing = -1
	clear(s.parents)
	for i := range all {
		if parent := all[i].Parent; parent != "" {
			s.parents[parent] = missing
		}
	}
	if len(s.parents) == 0 {
		return
	}
	for i := range all {
		if _, carries := s.parents[all[i].ID]; carries {
			s.parents[all[i].ID] = i
		}
	}
	for i := range all {
		if parent, rides := s.parents[all[i].Parent]; rides && parent != missing {
			s.heads[i] = s.root(parent) // the link that would close a cycle points at i itself
		}
	}
}

// joinDisplays joins the displays that ride nothing, where they share a place or three of them move as one.
func (s *Set) joinDisplays(all []model.Entity) {
	clear(s.places)
	recent := make([]int, 0, lookBack+1)
	for i := range all {
		e := &all[i]
		if !isLoosePart(e) {
			continue
		}
		if first, shared := s.places[e.Drawn.Vec]; shared {
			s.join(first, i)
		} else {
			s.places[e.Drawn.Vec] = i
		}
		for n, a := range recent {
			if !together(&all[a], e) {
				continue
			}
			for _, b := range recent[:n] {
				if s.root(b) != s.root(i) && together(&all[b], e) && together(&all[a], &all[b]) {
					s.join(a, i)
					s.join(b, i)
				}
			}
		}
		if recent = append(recent, i); len(recent) > lookBack {
			recent = slices.Delete(recent, 0, 1)
		}
	}
}

func isLoosePart(e *model.Entity) bool {
	draws := strings.HasSuffix(e.Type, "_display") || e.Type == "armor_stand"
	return draws && e.Parent == "" && e.Drawn.Known
}

// together reports whether two neighbours have moved and kept their gap.
func together(a, b *model.Entity) bool {
	if a.Roamed < leastMove && b.Roamed < leastMove {
		return false
	}
	gap, drawn := model.Distance(&a.Start, &b.Start), model.Distance(&a.Drawn.Vec, &b.Drawn.Vec)
	// The wire is uneven in the middle of a tick's packets, and the drawn gap when one part glides wrongly.
	rigid := math.Abs(drawn-gap) <= slack || math.Abs(model.Distance(&a.Wire.Vec, &b.Wire.Vec)-gap) <= slack
	travelled := min(a.Roamed, b.Roamed) >= longWay && drawn <= reach
	return gap <= reach && (rigid || travelled)
}
