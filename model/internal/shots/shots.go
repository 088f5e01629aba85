// Package shots finds projectiles that are never removed, in any game.
//
// A shot is an entity that flies one way from its spawn on. It may then stop, or fly on for ever.
package shots

import (
	"fmt"
	"maps"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
)

const (
	// A shot makes its first step within launchTime of its spawn, and leastSteps in all.
	launchTime, leastSteps = 500 * time.Millisecond, 3
	// oneWay is the least cosine between its first step and any later one. It allows for a drop.
	oneWay = 0.5
	// Those steps keep keptPace of its first speed. What slides to a stop slows down at once.
	keptPace = 0.75
	// Shots are left over if one has stayed for longestLife, and leastLeft later volleys are still there.
	longestLife, leastLeft = 20 * time.Second, 25
	// volleyTime is the time within which shots count as one, like the parts of a model.
	volleyTime = 40 * time.Millisecond
	// maxKinds bounds the kinds that are followed.
	maxKinds = 256
)

// Tally counts the shots of each kind. The zero value is ready to use.
type Tally struct {
	shots slot.Table[shot]
	kinds map[string]backlog
}

type shot struct {
	born  time.Duration
	first event.Vec
	steps int
	// kind is set once it is counted.
	kind    string
	counted bool
}

// backlog is the shots of a kind that have been fired since the one that is watched, and are still there.
type backlog struct {
	watched     slot.Key
	id          string
	since, last time.Duration
	packet      int
	left        int
	reported    bool
}

// Clone returns an independent copy.
func (t *Tally) Clone() Tally { return Tally{t.shots.Clone(), maps.Clone(t.kinds)} }

// Spawn takes a new entity.
func (t *Tally) Spawn(key slot.Key, at time.Duration) { *t.shots.Of(key) = shot{born: at} }

// Step takes a move, and reports whether it makes the entity a shot. The caller must then call [Tally.Count].
func (t *Tally) Step(ledger *model.Ledger, key slot.Key, by *event.Vec, at time.Duration) bool {
	s := t.shots.Find(key)
	if s == nil || *by == (event.Vec{}) {
		return false
	}
	if s.steps++; s.steps == 1 {
		s.first = *by
	}
	along := s.first.Dot(*by)
	straight := along > 0 && along*along >= oneWay*oneWay*s.first.LenSqr()*by.LenSqr()
	slows := s.steps <= leastSteps && by.LenSqr() < keptPace*keptPace*s.first.LenSqr()
	if late := s.steps == 1 && at-s.born > launchTime; late || slows || !straight {
		t.Remove(ledger, key)
		return false
	}
	return s.steps == leastSteps
}

// Count adds a shot to those of its kind, and raises pile-up if too many are left.
func (t *Tally) Count(ledger *model.Ledger, key slot.Key, id, kind string, packet int) {
	s := t.shots.Of(key)
	b, known := t.kinds[kind]
	if known && s.born-b.last < volleyTime || !known && len(t.kinds) >= maxKinds {
		return
	}
	if !known {
		b = backlog{watched: key, id: id, since: s.born, packet: packet, left: -1}
	}
	s.kind, s.counted, b.last, b.left = kind, true, s.born, b.left+1
	if b.left >= leastLeft && b.last-b.since >= longestLife {
		b.reported = true
		b.raise(ledger, kind, packet)
	}
	if t.kinds == nil {
		t.kinds = map[string]backlog{}
	}
	t.kinds[kind] = b
}

func group(kind string) string { return "shots " + kind }

func (b *backlog) raise(ledger *model.Ledger, kind string, packet int) {
	f := ledger.Raise(model.Sighting{Rule: rule.PileUp, Group: group(kind), Entity: b.id, At: b.last, Size: float64(b.left), Packets: [3]int{b.packet, packet}})
	if f == nil {
		return
	}
	seconds := (b.last - b.since).Seconds()
	f.Severity = rule.Warning
	f.Message = fmt.Sprintf("%s flew off like a shot %.0f s ago and was not removed, and neither were %d later ones like it", b.id, seconds, b.left)
	f.Fix = "Remove a projectile when it hits, leaves the world or has flown for long enough, and tell every client."
	f.Numbers = []model.Figure{{Name: "entities", Value: float64(b.left + 1)}, {Name: "seconds", Value: seconds}}
}

// Remove takes an entity that has gone, or is no shot after all.
func (t *Tally) Remove(ledger *model.Ledger, key slot.Key) {
	s := t.shots.Find(key)
	if s == nil {
		return
	}
	switch b, known := t.kinds[s.kind]; {
	case !s.counted || !known || s.born < b.since:
	case b.watched != key:
		b.left--
		t.kinds[s.kind] = b
	default:
		delete(t.kinds, s.kind)
		if f := ledger.Amend(rule.PileUp, group(s.kind)); b.reported && f != nil {
			f.Severity, f.Message = rule.Info, f.Message+", until later"
		}
	}
	t.shots.Delete(key)
}
