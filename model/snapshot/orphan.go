package snapshot

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

const (
	// orphanGrace is how long an entity must stay frozen. A death's animation or a late removal takes less.
	orphanGrace = 2 * time.Second
	// together is how far apart in time the parts of one object may be spawned, stopped or removed.
	together = 250 * time.Millisecond
	// Two parts keep their distance to within rigidShare of it, and rigidTravelShare of the way that they have come.
	rigidShare, rigidTravelShare = 0.05, 0.01
	// maxRemoved bounds the removed entities that the others are compared with.
	maxRemoved = 64
)

// orphan finds entities that should have been removed: the old copy of a player, and the last part of a model.
type orphan struct {
	lives slot.Table[life]
	// holders has the latest entity with each name.
	holders map[name]holder
	// self is the latest local player.
	self slot.Key
	// removed are the entities that have just gone. fresh is true if some went in this snapshot.
	removed  []removedPart
	fresh    bool
	suspects []suspect
}

type name struct{ kind, label string }

type holder struct {
	key slot.Key
	// shared is true for a name that is no one player's: two entities have moved under it together.
	shared bool
}

// life is what an entity has done so far.
type life struct {
	name          name
	born, movedAt time.Duration
	first         event.Vec
	travel        float64
	// packet is that of its last move.
	packet                      int
	placed, suspected, reported bool
}

type removedPart struct {
	life
	id, owner string
	pos       event.Vec
	at        time.Duration
}

// suspect is an entity that is an orphan if it stays frozen.
type suspect struct {
	key slot.Key
	// successor is the new copy of a player. It is zero for a part, and other is then a part that was removed.
	successor slot.Key
	other     string
	since     time.Duration
	packet    int
}

var _ interface {
	movedHook
	removingHook
	appliedHook
	tickHook
} = (*orphan)(nil)

func (r *orphan) clone() detector {
	return &orphan{r.lives.Clone(), maps.Clone(r.holders), r.self, slices.Clone(r.removed), r.fresh, slices.Clone(r.suspects)}
}

func (r *orphan) moved(in *env, a *client.Arrival, m *client.Move) {
	e := m.Entity
	l := r.lives.Of(e.Key())
	if !l.placed {
		l.placed, l.born, l.movedAt, l.first = true, a.At, a.At, e.Pos
	}
	if m.Change != 0 {
		l.movedAt, l.packet, l.travel = a.At, a.Number, l.travel+m.Distance
		if l.reported {
			l.reported, l.suspected = false, false
			lower(in, rule.Orphan, e.ID(), "; it moved again later")
		}
	}
	if now := (name{e.Type(), e.Label()}); now != l.name {
		r.release(e, l)
		if l.name = now; now.label != "" {
			r.claim(in, a, e, now)
		}
	}
	if e.Key() != r.self && e.ID() == in.client.Self() {
		r.replace(in, a, r.self, e)
		r.self = e.Key()
	}
}

// lower makes a finding info, once what happened next has shown that it may be meant.
func lower(in *env, r *rule.Rule, group, why string) {
	if f := in.ledger.Amend(r, group); f != nil && f.Severity != rule.Info {
		f.Severity, f.Message = rule.Info, f.Message+why
	}
}

func (r *orphan) claim(in *env, a *client.Arrival, e *client.Entity, n name) {
	h := r.holders[n]
	if r.holders == nil {
		r.holders = map[name]holder{}
	}
	// Namesakes that come together, or an old entity that is renamed, are no reconnect.
	old, l := r.lives.Find(h.key), r.lives.Of(e.Key())
	h.shared = h.shared || old != nil && l.born-old.born <= together
	if !h.shared && a.At-l.born <= orphanGrace {
		r.replace(in, a, h.key, e)
	}
	r.holders[n] = holder{e.Key(), h.shared}
}

func (r *orphan) release(e *client.Entity, l *life) {
	if l.name.label != "" && r.holders[l.name].key == e.Key() {
		delete(r.holders, l.name)
	}
}

// replace suspects the old copy of a player, if it is still there and has ever moved.
func (r *orphan) replace(in *env, a *client.Arrival, old slot.Key, by *client.Entity) {
	// An entity that the player takes over was there before, and so is no copy.
	isNew := a.At-r.lives.Of(by.Key()).born <= orphanGrace
	if isNew && in.client.BySlot(old) != nil && r.lives.Of(old).travel > 0 {
		r.suspect(suspect{key: old, successor: by.Key(), other: by.ID(), since: a.At, packet: a.Number})
	}
}

func (r *orphan) suspect(s suspect) {
	if l := r.lives.Of(s.key); !l.suspected {
		l.suspected, r.suspects = true, append(r.suspects, s)
	}
}

func (r *orphan) removing(in *env, e *client.Entity) {
	l, now := r.lives.Find(e.Key()), in.client.Now()
	if l == nil {
		return
	}
	r.release(e, l)
	r.removed = slices.DeleteFunc(r.removed, func(p removedPart) bool { return now-p.at > together })
	if len(r.removed) < maxRemoved {
		r.removed, r.fresh = append(r.removed, removedPart{*l, e.ID(), e.Owner(), e.Pos, now}), true
	}
}

// applied looks for what is left of the objects that have just been removed.
func (r *orphan) applied(in *env, a *client.Arrival) {
	if !r.fresh {
		return
	}
	r.fresh = false
	var left [maxRemoved]int // for each removed entity, the parts of its object that stay
	type match struct {
		e           *client.Entity
		first, gone int
	}
	var matches []match
	for e := range r.candidates(in.client, a.At) {
		if first, gone := r.removedParts(in, e); gone > 0 {
			left[first]++
			matches = append(matches, match{e, first, gone})
		}
	}
	for _, m := range matches {
		// One of a squad that has halted may die alone.
		stoppedWithIt := a.At-r.lives.Of(m.e.Key()).movedAt <= together
		mostWent := m.gone > left[m.first] || m.gone == left[m.first] && stoppedWithIt
		if mostWent {
			r.suspect(suspect{key: m.e.Key(), other: r.removed[m.first].id, since: a.At, packet: a.Number})
		}
	}
}

// candidates yields all that can have stopped together with a removed entity.
func (r *orphan) candidates(c *client.Client, now time.Duration) iter.Seq[*client.Entity] {
	if slices.ContainsFunc(r.removed, func(p removedPart) bool { return now-p.movedAt+together >= client.RestTime }) {
		return c.All()
	}
	return slices.Values(c.Awake())
}

// removedParts counts the removed entities that were one object with e, and gives the index of the first.
func (r *orphan) removedParts(in *env, e *client.Entity) (first, count int) {
	l := r.lives.Find(e.Key())
	if l == nil || l.travel == 0 && e.Owner() == "" {
		return 0, 0
	}
	// A child of a removed frame is an unresolved-parent.
	if parent, _ := e.Parent(); parent != "" || e.ID() == in.client.Self() {
		return 0, 0
	}
	for i := len(r.removed) - 1; i >= 0; i-- {
		if r.removed[i].wasOneWith(e, l) {
			first, count = i, count+1
		}
	}
	return first, count
}

// wasOneWith reports whether the two came together, stopped together, and kept their distance on the way.
func (p *removedPart) wasOneWith(e *client.Entity, l *life) bool {
	if (p.born-l.born).Abs() > together || (p.movedAt-l.movedAt).Abs() > together {
		return false
	}
	if owner := e.Owner(); owner != "" && (owner == p.id || owner == p.owner) {
		return true
	}
	was, is := model.Distance(&p.first, &l.first), model.Distance(&p.pos, &e.Pos)
	travel := min(l.travel, p.travel)
	return travel > was && math.Abs(is-was) <= min(rigidShare*was, rigidTravelShare*travel)
}

func (r *orphan) tick(in *env, _ *client.Tick) (waiting bool) {
	c := in.client
	r.suspects = slices.DeleteFunc(r.suspects, func(s suspect) bool {
		e := c.BySlot(s.key)
		if e == nil {
			return true
		}
		l, isCopy := r.lives.Of(s.key), s.successor != slot.Key{}
		movesOn, successorLeft := l.movedAt > s.since+together, isCopy && c.BySlot(s.successor) == nil
		if movesOn || successorLeft {
			if h, ok := r.holders[l.name]; ok && isCopy {
				r.holders[l.name] = holder{h.key, h.shared || movesOn}
			}
			l.suspected = false
			return true
		}
		if c.Now()-s.since < orphanGrace {
			waiting = true
			return false
		}
		if isCopy && r.lives.Of(s.successor).travel == 0 {
			return false // both are still, so either may be the real one
		}
		l.reported = true
		s.report(in, e, l)
		return true
	})
	return waiting
}

func (s *suspect) report(in *env, e *client.Entity, l *life) {
	f := in.ledger.Raise(model.Sighting{Rule: rule.Orphan, Group: e.ID(), Entity: e.ID(), At: s.since, Packets: [3]int{l.packet, s.packet}})
	switch {
	case f == nil:
	case s.successor == slot.Key{}:
		f.Message = fmt.Sprintf("%s is left frozen: it was one object with %s, which was removed", e.ID(), s.other)
		f.Fix = "Remove every part of a model in the snapshot that removes the first."
	default:
		f.Message = fmt.Sprintf("%s is left frozen: the same player came back as %s, and the old copy was not removed", e.ID(), s.other)
		f.Fix = "Remove a player's entity when the connection closes or the same player joins again, or give the old entity back to the player."
	}
}
