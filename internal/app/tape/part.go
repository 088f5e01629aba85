package tape

import (
	"slices"
	"time"

	"ticktap/model/event"
	"ticktap/model/snapshot"
)

// clockGap is how often a part of a sparse stream keeps a message about other entities, for the client's clock.
const clockGap = 20 * time.Millisecond

// Part is the stream with only some of its entities. Many goroutines may play it at once.
type Part struct {
	// packets with no event stand for lost traffic.
	packets []event.Packet
}

// Part returns the stream of some entities and their ancestors.
func (t *Tape) Part(entities []*Entity) *Part {
	updates, removed := make([][]event.Update, len(t.steps)), map[int][]string{}
	taken := map[*Entity]bool{}
	for queue := slices.Clone(entities); len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if taken[e] {
			continue
		}
		taken[e] = true
		for _, parent := range e.parents {
			queue = append(queue, t.byID[parent]...)
		}
		for i := range e.changes {
			c := &e.changes[i]
			updates[c.step] = append(updates[c.step], c.update)
		}
		if e.removed > 0 {
			removed[e.removed] = append(removed[e.removed], e.ID)
		}
	}
	part, due := new(Part), time.Duration(0)
	for i, s := range t.steps {
		p := event.Packet{At: s.at, Number: s.number}
		if header, ok := s.event.(*event.Snapshot); ok {
			own := *header
			own.Entities, own.Removed = updates[i], removed[i]
			if aboutOthers := len(own.Entities)+len(own.Removed) == 0; t.sparse && aboutOthers && s.at < due {
				continue
			}
			s.event, due = &own, s.at+clockGap
		}
		if s.event != nil {
			p.Events = []event.Event{s.event}
		}
		part.packets = append(part.packets, p)
	}
	return part
}

// Player draws a part under one client.
type Player struct {
	// KeepRemoved draws an entity on after its removal, as a look at its past needs.
	KeepRemoved bool
	sketch      *snapshot.Sketch
	rest        []event.Packet
}

// Play starts the part from its beginning.
func (p *Part) Play(client snapshot.Choice) *Player {
	return &Player{sketch: snapshot.NewSketch(client), rest: p.packets}
}

// Drawn is where an entity is drawn at a moment. Moments must not go back.
func (p *Player) Drawn(id string, at time.Duration) (pos event.Vec, known bool) {
	for ; len(p.rest) > 0 && p.rest[0].At <= at; p.rest = p.rest[1:] {
		if next := &p.rest[0]; next.Events == nil {
			p.sketch.Forget()
		} else if s, ok := next.Events[0].(*event.Snapshot); ok && p.KeepRemoved && len(s.Removed) > 0 {
			kept := *s
			kept.Removed = nil
			p.sketch.Apply(&event.Packet{At: next.At, Events: []event.Event{&kept}})
		} else {
			p.sketch.Apply(next)
		}
	}
	return p.sketch.Drawn(id, at)
}
