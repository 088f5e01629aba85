// Package tape decodes a snapshot stream once, so that a few of its entities can be drawn under many clients.
package tape

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ticktap/model/event"
	"ticktap/model/snapshot"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// maxBytes bounds the memory of all tapes. It holds about six minutes of 100 entities at 20 Hz, all seen at 60 fps.
const maxBytes = 256 << 20

// The rough cost of each thing that a tape holds.
const packetBytes, changeBytes, sightingBytes = 150, 260, 32

// Tape is the traffic of one connection, by entity.
type Tape struct {
	// Conn is the analysis under the options that the tape was read with.
	Conn *replay.Connection
	// Entities are in order of spawning. An id that is used again is another entity.
	Entities []*Entity
	// Frames are the times of the real client's frames.
	Frames []time.Duration
	// Sightings counts the positions in those frames, and Strangers those whose id was never on the wire.
	Sightings, Strangers int
	// From is where a clip's window begins. To is the end, which is early if the tape is Cut.
	From, To time.Duration
	Cut      bool
	// These say what the stream has: stamps, numbered inputs, and the Vixen engine's own wire.
	Stamped, Inputs, Vixen bool

	sparse bool
	steps  []step
	byID   map[string][]*Entity
}

// step is one event, or lost traffic. A snapshot's entities are kept apart.
type step struct {
	at     time.Duration
	number int
	event  event.Event
}

// Entity is one life of an id.
type Entity struct {
	ID, Type string
	// Local is true for the client's own player, Body for one on a spring, and Coasts once it has had a velocity.
	Local, Body, Coasts bool
	// Moves counts the updates that changed its position. First and Last are the times of all its updates.
	Moves       int
	First, Last time.Duration
	// Seen is where the real client drew it, in order of time.
	Seen []Sighting

	changes []change
	// removed is the step that ended it, or 0.
	removed int
	parents []string
}

// Sighting is a position at a moment.
type Sighting struct {
	At  time.Duration
	Pos event.Vec
}

type change struct {
	step   int
	update event.Update
}

// Read returns the tape of each connection that the options name, as far as the log goes now.
func Read(ctx context.Context, log *ttap.Log, o replay.Options, progress func(done float64)) ([]*Tape, error) {
	s, end, bytes := replay.NewSession(log, o), log.Horizon(), 0
	byConn := map[int]*Tape{}
	s.Observe(func(c *replay.Connection, p *event.Packet) {
		t := byConn[c.ID]
		if t == nil || t.Conn != c { // a session starts again when it meets a mapping
			t = &Tape{Conn: c, byID: map[string][]*Entity{}}
			byConn[c.ID] = t
		}
		bytes += t.take(p)
	})
	for bytes < maxBytes {
		r, err := s.Step(end)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if r == nil {
			break
		}
		if r.Kind == record.Gap {
			for id, t := range byConn {
				if r.Conn == 0 || r.Conn == id {
					t.steps = append(t.steps, step{at: r.Time})
				}
			}
		}
		progress(max(float64(r.Time)/float64(end+1), min(1, float64(bytes)/maxBytes)))
	}
	s.End()
	var tapes []*Tape
	for _, c := range s.Connections() {
		t := byConn[c.ID]
		if _, isStream := c.World.(*snapshot.World); isStream && t != nil {
			t.Conn, t.From, t.To, t.Cut = c, s.From(), s.Now(), bytes >= maxBytes
			t.finish()
			tapes = append(tapes, t)
		}
	}
	return tapes, nil
}

// take copies what a client needs of p, and returns the bytes that this costs.
func (t *Tape) take(p *event.Packet) (bytes int) {
	for _, e := range p.Events {
		var kept event.Event
		switch e := e.(type) {
		case *event.Snapshot:
			header := *e
			header.Entities, header.Removed = nil, nil
			kept, t.Stamped = &header, t.Stamped || e.Unit != event.Unstamped
			t.takeSnapshot(p.At, e)
			bytes += len(e.Entities) * changeBytes
		case *event.Hello:
			kept, t.sparse, t.Vixen = new(*e), t.sparse || e.Sparse, t.Vixen || e.Vixen
		case *event.RoundTrip:
			kept = new(*e)
		case *event.Input:
			kept, t.Inputs = new(*e), true
		case *event.Seen:
			t.takeFrame(e.DrawnAt(p), e)
			bytes += len(e.Entities) * sightingBytes
		}
		if kept != nil {
			t.steps, bytes = append(t.steps, step{p.At, p.Number, kept}), bytes+packetBytes
		}
	}
	return bytes
}

// living returns the entity that has an id now, or nil.
func (t *Tape) living(id string) *Entity {
	if lives := t.byID[id]; len(lives) > 0 && lives[len(lives)-1].removed == 0 {
		return lives[len(lives)-1]
	}
	return nil
}

func (t *Tape) takeSnapshot(at time.Duration, s *event.Snapshot) {
	for _, id := range s.Removed {
		if e := t.living(id); e != nil {
			e.removed = len(t.steps)
		}
	}
	for i := range s.Entities {
		u := &s.Entities[i]
		e := t.living(u.ID)
		if e == nil {
			e = &Entity{ID: u.ID, Type: snapshot.NoType, First: at}
			t.Entities, t.byID[u.ID] = append(t.Entities, e), append(t.byID[u.ID], e)
		} else if u.Set.Has(event.PartPos) && u.Pos != e.changes[len(e.changes)-1].update.Pos {
			e.Moves++
		}
		if u.Set.Has(event.PartType) {
			e.Type = u.Type
		}
		if u.Set.Has(event.PartParent) && !slices.Contains(e.parents, u.Parent) {
			e.parents = append(e.parents, u.Parent)
		}
		e.Body = e.Body || u.Set.Has(event.PartBody) && u.Body
		e.Coasts = e.Coasts || u.Set.Has(event.PartVel) && u.Vel != event.Vec{}
		e.changes, e.Last = append(e.changes, change{len(t.steps), *u}), at
	}
}

func (t *Tape) takeFrame(at time.Duration, frame *event.Seen) {
	t.Frames, t.Sightings = append(t.Frames, at), t.Sightings+len(frame.Entities)
	for _, seen := range frame.Entities {
		lives := t.byID[seen.ID]
		if len(lives) == 0 {
			t.Strangers++
			continue
		}
		// A frame may be reported after the id has gone to another entity.
		i := len(lives) - 1
		for i > 0 && lives[i].First > at {
			i--
		}
		e := lives[i]
		e.Seen, e.Local = append(e.Seen, Sighting{at, seen.Pos}), e.Local || seen.Local
	}
}

func (t *Tape) finish() {
	slices.Sort(t.Frames)
	self := t.Conn.World.Status().Self
	for _, e := range t.Entities {
		e.Local = e.Local || e.ID == self
		slices.SortStableFunc(e.Seen, func(a, b Sighting) int { return cmp.Compare(a.At, b.At) })
	}
}
