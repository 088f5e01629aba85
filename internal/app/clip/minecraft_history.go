package clip

import (
	"math"
	"slices"

	"ticktap/model/event"
	"ticktap/model/vanilla"
	"ticktap/replay"
)

// depth is how many of the last events of a kind are kept: enough for a speed, a pace and a blend's start.
const depth = 4

// scene is what a Minecraft client's state rests on.
type scene struct {
	// lasting are the rare events that are all kept.
	lasting []*item
	// recent are the events of which the last few of a topic count.
	recent map[topic][]*item
	chunks map[[2]int32][]*item
	lives  map[int32]*life
	// vehicles are gone, but may have left a rider somewhere.
	vehicles  []*life
	self      int32
	dimension string
}

type topic struct {
	kind    string
	variant int
}

// life is the history of one entity.
type life struct {
	// spawn takes on the place and the look of the moves that are dropped.
	spawn  *item
	moves  []move
	recent map[topic][]*item
	riders []*life
	gone   bool
}

// move is a change of place, with the base of relative moves that it left.
type move struct {
	*item
	base  event.Vec
	based bool
}

func (s *scene) remember(it *item, c *replay.Connection) {
	if id, ok := event.Subject(it.event); ok {
		s.entity(id, it, c)
		return
	}
	switch e := it.event.(type) {
	case *event.Join:
		s.self = e.ID
		s.enter(e.Dimension)
	case *event.Respawn:
		if e.Dimension != s.dimension {
			s.enter(e.Dimension)
		}
	case *event.Handshake, *event.Login, *event.Reconfigure, *event.PlayerList, *event.TickRate:
	default:
		s.passing(it)
		return
	}
	s.lasting = append(s.lasting, it)
}

func (s *scene) enter(dimension string) {
	s.dimension, s.vehicles = dimension, nil
	s.chunks, s.lives = map[[2]int32][]*item{}, map[int32]*life{s.self: newLife(nil)}
}

func newLife(spawn *item) *life { return &life{spawn: spawn, recent: map[topic][]*item{}} }

// passing takes an event that later ones can make void.
func (s *scene) passing(it *item) {
	about := topic{kind: it.event.Kind(), variant: int(it.Dir)}
	switch e := it.event.(type) {
	case *event.Bundle, *event.Probe:
		return
	case *event.Chunk:
		column := [2]int32{e.X, e.Z}
		s.chunks[column] = last(s.chunks[column], it, depth)
		return
	case *event.Remove:
		for _, id := range e.IDs {
			s.remove(id, it)
		}
		return
	case *event.Pickup:
		if l := s.lives[e.ID]; l != nil {
			l.recent[about] = last(l.recent[about], it, depth)
		}
		return
	case *event.Passengers:
		s.passengers(e, it)
		return
	case *event.PlayerMove:
		if e.HasPos {
			about.variant += 2
		}
		if e.HasLook {
			about.variant += 4
		}
	}
	s.recent[about] = last(s.recent[about], it, depth)
}

func (s *scene) passengers(e *event.Passengers, it *item) {
	l, about := s.lives[e.ID], topic{kind: e.Kind()}
	if l == nil {
		return
	}
	l.recent[about] = last(l.recent[about], it, depth)
	l.riders = slices.DeleteFunc(l.riders, func(r *life) bool { return r.gone })
	for _, id := range e.Riders {
		if rider := s.lives[id]; rider != nil && !slices.Contains(l.riders, rider) {
			l.riders = append(l.riders, rider)
		}
	}
}

// remove ends a life. it is the removal, or the spawn that takes its id.
func (s *scene) remove(id int32, it *item) {
	l := s.lives[id]
	if l == nil {
		return
	}
	l.gone = true
	delete(s.lives, id)
	if len(l.riders) > 0 {
		end := *it
		end.event = &event.Remove{IDs: []int32{id}}
		if _, replaced := it.event.(*event.Spawn); !replaced {
			l.recent[topic{kind: end.event.Kind()}] = []*item{&end}
		}
		s.vehicles = append(s.vehicles, l)
	}
}

func (s *scene) entity(id int32, it *item, c *replay.Connection) {
	l := s.lives[id]
	if _, ok := it.event.(*event.Spawn); ok {
		if l != nil && id == s.self { // ReplayMod spawns the player that is there already
			l.spawn, l.moves = it, nil
			return
		}
		s.remove(id, it)
		s.lives[id] = newLife(it)
		return
	}
	if l == nil {
		return
	}
	about := topic{kind: it.event.Kind()}
	switch e := it.event.(type) {
	case *event.Metadata:
		if len(l.recent[about]) == 0 { // the first tells whether the spawn came with data
			l.recent[about] = []*item{it}
		}
		for field := range e.Set.Each {
			about.variant = int(field)
			l.recent[about] = last(l.recent[about], it, depth)
		}
	case *event.HeadTurn:
		l.recent[about] = last(l.recent[about], it, depth)
	case *event.Equipment:
		for _, item := range e.Items {
			about.variant = int(item.Slot)
			l.recent[about] = last(l.recent[about], it, 1)
		}
	case *event.Velocity:
		l.recent[about] = last(l.recent[about], it, 1)
	default:
		m := move{item: it}
		if world, ok := c.World.(*vanilla.World); ok {
			m.base, m.based = world.Base(id)
		}
		l.move(m)
	}
}

func (m move) onlyTurns() bool {
	e, ok := m.event.(*event.Move)
	return ok && !e.HasPos
}

func (l *life) move(m move) {
	l.moves = append(l.moves, m)
	// Of a run of turns, the first can cut a glide short and the last sets the look.
	if n := len(l.moves); n > depth && !slices.ContainsFunc(l.moves[n-depth:], func(m move) bool { return !m.onlyTurns() }) {
		l.moves = slices.Delete(l.moves, n-2, n-1)
	}
	if len(l.moves) <= 2*depth {
		return
	}
	old := l.moves[0]
	l.moves = slices.Delete(l.moves, 0, 1)
	if l.spawn == nil {
		return
	}
	spawn, _ := l.spawn.event.(*event.Spawn)
	if old.based {
		spawn.Pos = old.base
	}
	switch e := old.event.(type) {
	case *event.Move:
		if e.HasLook {
			spawn.Look = e.Look
		}
	case *event.Sync:
		spawn.Look = e.Look
	case *event.Teleport:
		spawn.Look = e.Look
	}
	if spawn.Type.Name == "experience_orb" { // its spawn packet has no angles in older versions
		old.event = &event.Move{ID: spawn.ID, HasLook: true, Look: spawn.Look}
		l.recent[topic{kind: old.event.Kind()}] = []*item{old.item}
	}
}

// matters reports whether the entity, or one that it has carried, is still there.
func (l *life) matters() bool {
	return !l.gone || slices.ContainsFunc(l.riders, func(r *life) bool { return !r.gone })
}

func (l *life) appendTo(all []*item) []*item {
	if !l.matters() {
		return all
	}
	if l.spawn != nil {
		all = append(all, l.spawn)
	}
	for _, m := range l.moves {
		all = append(all, m.item)
	}
	for _, list := range l.recent {
		all = append(all, list...)
	}
	return all
}

func (s *scene) remembered() []*item {
	all := slices.Clone(s.lasting)
	for _, list := range s.recent {
		all = append(all, list...)
	}
	// An entity stands still while its column is unloaded, so the past of such a column counts.
	occupied := map[[2]int32]bool{}
	for _, l := range s.lives {
		all = l.appendTo(all)
		for _, m := range l.moves {
			occupied[[2]int32{int32(math.Floor(m.base[0] / 16)), int32(math.Floor(m.base[2] / 16))}] = true
		}
	}
	for column, list := range s.chunks {
		newest := list[len(list)-1]
		if e, _ := newest.event.(*event.Chunk); occupied[column] {
			all = append(all, list...)
		} else if e.Loaded {
			all = append(all, newest)
		}
	}
	for _, l := range s.vehicles {
		all = l.appendTo(all)
	}
	return all
}
