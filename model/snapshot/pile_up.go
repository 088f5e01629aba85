package snapshot

import (
	"fmt"
	"maps"
	"time"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/shots"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

const (
	// pileLayers is how many spawns in one place make a pile. A few are a stack of loot, or players who wait.
	pileLayers = 10
	// pileTime is how long a pile must have grown. An effect that is removed at all lives for less.
	pileTime = 5 * time.Second
)

// pileUp finds entities that keep being spawned in one place, and neither move nor go.
type pileUp struct {
	members slot.Table[pileMember]
	piles   map[place]pile
	shots   shots.Tally
}

type place struct {
	kind, parent string
	pos          event.Vec
}

type pileMember struct {
	place         place
	placed, stays bool
}

// pile is the entities that have come to a place since one last left it. Those of one snapshot are one layer.
type pile struct {
	entities, layers int
	since, last      time.Duration
	packet           int
}

var _ interface {
	movedHook
	removingHook
} = (*pileUp)(nil)

func (r *pileUp) clone() detector {
	return &pileUp{r.members.Clone(), maps.Clone(r.piles), r.shots.Clone()}
}

func (r *pileUp) moved(in *env, a *client.Arrival, m *client.Move) {
	e := m.Entity
	member := r.members.Of(e.Key())
	if member.placed && r.shots.Step(in.ledger, e.Key(), &m.Step, a.At) {
		r.shots.Count(in.ledger, e.Key(), e.ID(), e.Type(), a.Number)
	}
	if !member.placed {
		r.shots.Spawn(e.Key(), a.At)
		parent, _ := e.Parent()
		*member = pileMember{place{e.Type(), parent, e.Pos}, true, true}
		r.add(in, a, e, member.place)
	} else if member.stays && e.Pos != member.place.pos {
		if r.piles[member.place].isFault() {
			lower(in, rule.PileUp, member.place.group(), "; they began to leave later")
		}
		r.leave(member)
	}
}

func (r *pileUp) removing(in *env, e *client.Entity) {
	r.shots.Remove(in.ledger, e.Key())
	if member := r.members.Find(e.Key()); member != nil && member.stays {
		r.leave(member)
	}
}

func (r *pileUp) leave(member *pileMember) {
	member.stays = false
	delete(r.piles, member.place)
}

func (r *pileUp) add(in *env, a *client.Arrival, e *client.Entity, at place) {
	p, known := r.piles[at]
	if !known {
		p.since, p.packet = a.At, a.Number
	}
	if !known || (a.At-p.last).Seconds() > client.ClumpGap {
		p.layers++
	}
	if p.entities, p.last = p.entities+1, a.At; r.piles == nil {
		r.piles = map[place]pile{}
	}
	if r.piles[at] = p; !p.isFault() {
		return
	}
	f := in.ledger.Raise(model.Sighting{Rule: rule.PileUp, Group: at.group(), Entity: e.ID(), At: a.At, Size: float64(p.entities), Packets: [3]int{p.packet, a.Number}})
	if f != nil {
		seconds := (p.last - p.since).Seconds()
		f.Message = fmt.Sprintf("%s is the last of %s of type %s that were spawned at %.6g in %.0f s, and none was removed", e.ID(), prose.Count(p.entities, "entity"), at.kind, at.pos, seconds)
		f.Numbers = []model.Figure{{Name: "entities", Value: float64(p.entities)}, {Name: "seconds", Value: seconds}}
	}
}

func (p pile) isFault() bool { return p.layers >= pileLayers && p.last-p.since >= pileTime }

func (p place) group() string { return fmt.Sprint(p) }
