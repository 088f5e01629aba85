package vanilla

import (
	"slices"
	"strings"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/vanilla/internal/client"
)

// MaxChanges is the most changes that a [WhatIf] can have.
const MaxChanges = 32

// WhatIf plays displays as if the server had sent other durations. It must not change while a world has it.
type WhatIf struct {
	// Of several Changes that pick one display, the last wins. Those past [MaxChanges] are left out.
	Changes []Change
}

// Change replaces one duration of some displays.
type Change struct {
	// Field is [event.FieldDuration] or [event.FieldTeleportDuration].
	Field event.Fields
	Ticks int
	// Picks is asked at each of a display's packets until it says yes, which then holds for the display's life.
	// It is nil for all displays. Clones of a world may call it at the same time.
	Picks func(*model.Entity) bool
	// Text is how reports name the change.
	Text string
}

// whatIfState is a what-if in one world.
type whatIfState struct {
	changes []Change
	// picked has a bit for each change that has picked the display, and counts says how many each has picked.
	picked slot.Table[uint32]
	counts [MaxChanges]int
}

func newWhatIfState(w *WhatIf) whatIfState {
	if w == nil {
		return whatIfState{}
	}
	return whatIfState{changes: slices.Clone(w.Changes[:min(len(w.Changes), MaxChanges)])}
}

func (s *whatIfState) clone() whatIfState {
	return whatIfState{slices.Clone(s.changes), s.picked.Clone(), s.counts}
}

// rewrite returns p as it would have come. p itself stays as it is, because others read it too.
func (w *World) rewrite(p *event.Packet) *event.Packet {
	for i, ev := range p.Events {
		id, ok := event.Subject(ev)
		_, isSpawn := ev.(*event.Spawn)
		e := w.env.ByID(id)
		if isDisplay := ok && e != nil && e.Display != nil; !isDisplay || isSpawn {
			continue
		}
		m, _ := ev.(*event.Metadata)
		w.pick(e, m)
		if m != nil && m.Set.Has(event.FieldDuration|event.FieldTeleportDuration) {
			p = new(*p)
			p.Events = slices.Clone(p.Events)
			p.Events[i] = w.whatIf.changed(e, *m)
		}
	}
	return p
}

// pick tries the changes that have yet to pick e. m is its data that is about to come, or nil.
func (w *World) pick(e *client.Entity, m *event.Metadata) {
	s := &w.whatIf
	picked := s.picked.Of(e.Slot)
	var view *model.Entity
	for i, c := range s.changes {
		lacksField := c.Field == event.FieldTeleportDuration && w.env.Is.Displays == client.DisplaySet
		if *picked&(1<<i) != 0 || lacksField {
			continue
		}
		if c.Picks != nil && view == nil {
			e.Preview(m, func() { view = new(w.whole(e)) })
		}
		if c.Picks == nil || c.Picks(view) {
			*picked |= 1 << i
			s.counts[i]++
		}
	}
	// A server sends no value that is the default, so the packets alone may never set it.
	for i, c := range s.changes {
		if s.inForce(i, e) {
			e.AssumeDuration(c.Field, c.Ticks)
		}
	}
}

// inForce reports whether change i applies to e now. Spawn data keeps its interpolation_duration: there is
// no pose to blend from yet, and a longer one would only make a start pose look like a skipped blend.
func (s *whatIfState) inForce(i int, e *client.Entity) bool {
	spawnBlend := s.changes[i].Field == event.FieldDuration && !e.Display.Exists
	return *s.picked.Of(e.Slot)&(1<<i) != 0 && !spawnBlend
}

func (s *whatIfState) changed(e *client.Entity, m event.Metadata) *event.Metadata {
	for i, c := range s.changes {
		switch {
		case !s.inForce(i, e):
		case c.Field == event.FieldDuration:
			m.Duration = int32(c.Ticks)
		default:
			m.TeleportDuration = int32(c.Ticks)
		}
	}
	return &m
}

// String says what is in force, or is empty.
func (s *whatIfState) String() string {
	var parts []string
	for i, c := range s.changes {
		parts = append(parts, "what if "+c.Text+", on "+prose.Count(s.counts[i], "display"))
	}
	return strings.Join(parts, "; ")
}
