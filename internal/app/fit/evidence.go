package fit

import (
	"cmp"
	"math"
	"slices"
	"time"

	"ticktap/internal/app/tape"
	"ticktap/model/event"
	"ticktap/model/snapshot"
)

const (
	// nearMotion is how close to a move a sighting must be. All clients agree on what has long been at rest,
	// but a short stop tells them apart.
	nearMotion = 250 * time.Millisecond
	// The last block of every heldEvery is held out. Whole blocks are, because a frame says much about the next.
	block, heldEvery = 500 * time.Millisecond, 3
	// speedSpan is the least time over which a speed is measured: a client with no smoothing stands still in most frames.
	speedSpan = 100 * time.Millisecond
	// A search takes entities until it has searchEntities and searchProbes, and no more probes than that.
	searchEntities, searchProbes = 3, 1000
	// checkProbes bounds those that the error is measured on.
	checkProbes = 30_000
)

// subject is an entity with its sightings in motion: those to fit to, and those held out.
type subject struct {
	*tape.Entity
	fitted, held []tape.Sighting
}

// subjectsOf returns the entities that were seen to move, the most seen first.
func subjectsOf(t *tape.Tape) (all []*subject) {
	for _, e := range t.Entities {
		s, moved, next := &subject{Entity: e}, time.Duration(math.MinInt64/2), 1
		for i, seen := range e.Seen {
			// next is the first sighting after this one that differs from the one before it.
			for next < len(e.Seen) && (next <= i || e.Seen[next].Pos == e.Seen[next-1].Pos) {
				next++
			}
			if i > 0 && seen.Pos != e.Seen[i-1].Pos {
				moved = seen.At
			}
			movesSoon := next < len(e.Seen) && e.Seen[next].At-seen.At <= nearMotion
			switch inMotion := seen.At-moved <= nearMotion || movesSoon; {
			case !inMotion || seen.At < max(t.From, e.First):
			case seen.At/block%heldEvery == heldEvery-1:
				s.held = append(s.held, seen)
			default:
				s.fitted = append(s.fitted, seen)
			}
		}
		if len(s.fitted)+len(s.held) > 0 {
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b *subject) int { return len(b.fitted) - len(a.fitted) })
	return all
}

func countFitted(subjects []*subject) (n int) {
	for _, s := range subjects {
		n += len(s.fitted)
	}
	return n
}

// usualSpeed is the median speed at which some entities were seen to move, in units a second.
func usualSpeed(subjects []*subject) float64 {
	var speeds []float64
	for _, s := range subjects {
		from := s.Seen[0]
		for _, to := range s.Seen {
			if span := to.At - from.At; span >= speedSpan {
				if to.Pos != from.Pos {
					speeds = append(speeds, to.Pos.Sub(from.Pos).Len()/span.Seconds())
				}
				from = to
			}
		}
	}
	return errorOf(speeds).Median
}

// probe is a sighting to compare a client with.
type probe struct {
	of  *subject
	at  time.Duration
	pos event.Vec
}

// evidence is some sightings, and the part of the stream that they need.
type evidence struct {
	part   *tape.Part
	probes []probe
}

// toFit returns enough of the sightings that are not held out to search on.
func toFit(t *tape.Tape, subjects []*subject) evidence {
	n, probes := 0, 0
	for ; n < len(subjects) && (n < searchEntities || probes < searchProbes); n++ {
		probes += len(subjects[n].fitted)
	}
	return gather(t, subjects[:n], searchProbes, func(s *subject) []tape.Sighting { return s.fitted })
}

func heldOut(t *tape.Tape, subjects []*subject) evidence {
	return gather(t, subjects, checkProbes, func(s *subject) []tape.Sighting { return s.held })
}

// gather takes at most so many sightings, evenly spread.
func gather(t *tape.Tape, subjects []*subject, most int, sightings func(*subject) []tape.Sighting) (e evidence) {
	var entities []*tape.Entity
	total, credit := 0, 0
	for _, s := range subjects {
		entities, total = append(entities, s.Entity), total+len(sightings(s))
	}
	for _, s := range subjects {
		for _, seen := range sightings(s) {
			if credit += min(most, total); credit >= total {
				e.probes, credit = append(e.probes, probe{s, seen.At, seen.Pos}), credit-total
			}
		}
	}
	slices.SortFunc(e.probes, func(a, b probe) int { return cmp.Compare(a.at, b.at) })
	e.part = t.Part(entities)
	return e
}

// compare tells how far from each sighting a client draws the entity, so much later. It leaves out those that it can't place.
func (e evidence) compare(client snapshot.Choice, later time.Duration, tell func(of *subject, distance float64)) {
	player := e.part.Play(client)
	for _, p := range e.probes {
		if pos, known := player.Drawn(p.of.ID, p.at+later); known {
			tell(p.of, pos.Sub(p.pos).Len())
		}
	}
}

// loss is a mean distance in which a few large ones, such as a respawn's, count for little. It is infinite if nothing was compared.
func (e evidence) loss(client snapshot.Choice, later time.Duration) float64 {
	var sum, n float64
	e.compare(client, later, func(_ *subject, distance float64) { sum, n = sum+math.Sqrt(distance), n+1 })
	if n == 0 {
		return math.Inf(1)
	}
	return sum * sum / (n * n)
}

// Error is how far a client draws from where the real one did, in the game's units.
type Error struct {
	Median float64 `json:"median"`
	P95    float64 `json:"p95"`
	// Positions is how many were compared.
	Positions int `json:"positions"`
}

func errorOf(distances []float64) Error {
	n := len(distances)
	if n == 0 {
		return Error{}
	}
	slices.Sort(distances)
	return Error{distances[n/2], distances[n*95/100], n}
}
