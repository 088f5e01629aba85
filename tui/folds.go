package tui

import (
	"cmp"
	"slices"

	"ticktap/internal/app/rig"
	"ticktap/internal/helper/prose"
	"ticktap/model"
)

// folds has the rigs of the moment on screen, and which of them are open. It knows entities by their index in all.
type folds struct {
	rig.Set
	// all is the whole world, and place has the index there of each entity that passes the search.
	all, spare []model.Entity
	place      []int
	// selected has the cursor, or is −1 if the selected entity isn't in the world.
	selected int
	// parts has, for each head, the rest of its rig in the table's order. matches has those that pass the search.
	parts, matches map[int][]int
	// opened is the user's choice, by the head's id. searched is the same while a search lasts.
	opened, searched map[string]bool
	// fresh is false once the scene has moved on.
	fresh bool
}

// rigs returns the folds of this moment, which are worked out when first asked for.
// The rig of a part that the user has chosen is open. A part that is only shown by default leaves the cursor on its closed rig.
func (s *scene) rigs() *folds {
	f := &s.folds
	if !f.fresh {
		f.find(s)
	}
	f.selected = slices.IndexFunc(f.all, func(e model.Entity) bool { return e.ID == s.selected })
	if f.selected >= 0 && f.Head(f.selected) != f.selected {
		if head := f.Head(f.selected); s.debug.Selected() != "" {
			f.setOpen(head, true)
		} else if !f.isOpen(head) {
			f.selected = head
		}
	}
	return f
}

func (f *folds) find(s *scene) {
	if f.opened == nil {
		f.opened, f.parts, f.matches = map[string]bool{}, map[int][]int{}, map[int][]int{}
	}
	f.all, f.place, f.fresh = s.entities, f.place[:0], true
	if s.narrowing != "" && s.conn != nil {
		f.spare = s.conn.World.Entities(f.spare[:0])
		f.all = f.spare
	}
	f.Find(f.all)
	for i := range f.all {
		if n := len(f.place); n < len(s.entities) && s.entities[n].ID == f.all[i].ID {
			f.place = append(f.place, i)
		}
	}
	clear(f.parts)
	clear(f.matches)
	add := func(to map[int][]int, i int) {
		if head := f.Head(i); head != i {
			to[head] = append(to[head], i)
		}
	}
	if s.narrowing == "" {
		for _, i := range s.rows {
			add(f.parts, i)
		}
		return
	}
	for i := range f.all {
		add(f.parts, i)
	}
	for _, i := range s.rows {
		add(f.matches, f.place[i])
	}
}

// isOpen is true, unless the user has said otherwise, for a rig that hides a match or the player.
func (f *folds) isOpen(head int) bool {
	id := f.all[head].ID
	if len(f.matches[head]) > 0 {
		open, chosen := f.searched[id]
		return open || !chosen
	}
	open, chosen := f.opened[id]
	return open || !chosen && slices.ContainsFunc(f.parts[head], func(i int) bool { return f.all[i].Local })
}

func (f *folds) setOpen(head int, open bool) {
	if len(f.matches[head]) > 0 {
		f.searched[f.all[head].ID] = open
	} else {
		f.opened[f.all[head].ID] = open
	}
}

// folded reports whether entity i stands for a rig that is closed.
func (f *folds) folded(i int) bool { return i >= 0 && len(f.parts[i]) > 0 && !f.isOpen(i) }

// listed returns the parts that an open rig shows.
func (f *folds) listed(head int) []int {
	if matches := f.matches[head]; len(matches) > 0 {
		return matches
	}
	return f.parts[head]
}

// marker goes before the name of a rig's head.
func (f *folds) marker(i int) string {
	if len(f.parts[i]) == 0 {
		return ""
	}
	return foldMarker(f.isOpen(i))
}

func foldMarker(open bool) string {
	if open {
		return "▾ "
	}
	return "▸ "
}

// count says how many parts a rig has. A vehicle is not one of them.
func (f *folds) count(head int) string {
	n := len(f.parts[head])
	if !slices.ContainsFunc(f.parts[head], func(i int) bool { return f.all[i].Parent == f.all[head].ID }) {
		n++
	}
	return prose.Count(n, "part")
}

// states go from the calmest to the worst.
var states = []model.State{model.Unknown, model.Idle, model.Interpolated, model.Extrapolated, model.Correcting, model.Snapped, model.Starved, model.Unresolved}

// whole returns a rig as one entity: its head, with the worst of each part and the bytes of all.
func (s *scene) whole(head int) (model.Entity, *model.Finding) {
	f := &s.folds
	e, fault := f.all[head], s.faults[f.all[head].ID]
	raise := func(worst *model.Measure, m model.Measure) {
		if m.Known && m.Value >= worst.Value {
			*worst = m
		}
	}
	for _, i := range f.parts[head] {
		part := &f.all[i]
		if part.State != e.State && slices.Index(states, part.State) > slices.Index(states, e.State) {
			e.State = part.State
		}
		raise(&e.Error, part.Error)
		raise(&e.Speed, part.Speed)
		raise(&e.FrozenMS, part.FrozenMS)
		raise(&e.LargestJump, part.LargestJump)
		raise(&e.Judder, part.Judder)
		e.Bytes += part.Bytes
		if other := s.faults[part.ID]; other != nil && isWorse(other, fault) {
			fault = other
		}
	}
	return e, fault
}

func isWorse(f, than *model.Finding) bool {
	return than == nil || cmp.Or(cmp.Compare(f.Severity, than.Severity), cmp.Compare(f.At, than.At)) > 0
}

// toggleRig opens or closes the rig of the selected entity, and selects its head.
func (s *scene) toggleRig() {
	if f := s.rigs(); f.selected >= 0 && f.Size(f.selected) > 1 {
		head := f.Head(f.selected)
		f.setOpen(head, !f.isOpen(head))
		s.choose(f.all[head].ID)
	}
}

// pick selects an entity by mouse. A click on the marker of a rig, or a second on its row, opens or closes it.
func (s *scene) pick(id string, onMarker bool) {
	again := id == s.selected
	s.choose(id)
	if f := s.rigs(); len(f.parts[f.selected]) > 0 && (again || onMarker) {
		s.toggleRig()
	}
}

// rigKeys are the keys of a list of entities.
func (s *scene) rigKeys() []action {
	f, enter := s.rigs(), "plot"
	folded := f.folded(f.selected)
	toggle := bind("o", "open or close a rig", s.toggleRig, "o")
	if folded {
		enter = "open"
	} else if f.selected >= 0 && f.Size(f.selected) > 1 {
		toggle = toggle.hint("o", "fold")
	}
	return []action{
		bind("enter", "open a rig, or plot", func() {
			if folded {
				s.toggleRig()
			} else {
				s.open("entity")
			}
		}, "enter").hint("enter", enter),
		toggle,
		bind("p", "its packets", func() {
			if folded {
				s.packetsByTick = true
				s.choose(f.all[f.selected].ID)
			}
			s.showPackets(s.selected)
		}, "p"),
	}
}
