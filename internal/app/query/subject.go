package query

import (
	"math"
	"time"

	"github.com/expr-lang/expr"

	"ticktap/internal/helper/timecode"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/replay"
)

// Subject is what filters and breakpoints can ask about. The parts that don't
// apply are empty, and unknown numbers are NaN, which no comparison accepts.
type Subject struct {
	Event
	model.Entity
	// EntityBytes is the entity's bytes. That name means the packet's while an event is tried.
	EntityBytes int `expr:"entity_bytes"`
	Finding
	World
}

// Event is one event of a packet. Its size stands in for the entity's bytes.
type Event struct {
	Kind   string `expr:"kind"`
	Name   string `expr:"name"`
	Dir    string `expr:"dir"`
	Packet int    `expr:"packet"`
}

// Finding is one sighting of a fault.
type Finding struct {
	Rule     string `expr:"rule"`
	Severity string `expr:"severity"`
	Blame    string `expr:"blame"`
	Message  string `expr:"message"`
	Symptom  string `expr:"symptom"`
	Basis    string `expr:"basis"`
}

// World is a connection at one moment.
type World struct {
	Conn int     `expr:"conn"`
	AtMs float64 `expr:"at_ms"`
	Ping float64 `expr:"ping"`
	TPS  float64 `expr:"tps"`
	Move string  `expr:"move"`

	Undecoded   float64 `expr:"undecoded"`
	Corrections float64 `expr:"corrections"`
	HardSnaps   float64 `expr:"hard_snaps"`
	Starved     float64 `expr:"starved"`
	Unresolved  float64 `expr:"unresolved"`
	Ghosts      float64 `expr:"ghosts"`

	StarvedMoving float64 `expr:"starved_moving"`
}

// FindingOf returns what expressions see of f.
func FindingOf(f *model.Finding) Finding {
	return Finding{f.Rule.Name, f.Severity.String(), f.Blame, f.Message, string(f.Symptom), string(f.Basis)}
}

// SubjectOf returns a connection at a moment, with no entity yet.
func SubjectOf(c *replay.Connection, at time.Duration) Subject {
	s := uncounted(c, at)
	s.SetCounters(&c.Ledger.Counters, c.Ledger)
	return s
}

var worldNames = Names[World]()

func uncounted(c *replay.Connection, at time.Duration) Subject {
	l := c.Ledger
	return Subject{World: World{
		Conn: c.ID, AtMs: timecode.Millis(at), Ping: Number(l.Ping), TPS: Number(c.World.Status().TPS), Move: l.CurrentSegment(),
	}}
}

// SetCounters takes the counters that a ledger can tell. That may be a later one, which knows more of the stream.
func (w *World) SetCounters(c *model.Counters, telling *model.Ledger) {
	counter := func(name string, n int) float64 {
		return Number(model.Measure{Value: float64(n), Known: telling.Knows(name)})
	}
	w.Undecoded, w.Corrections = counter("undecoded", c.Undecoded), counter("corrections", c.Corrections)
	w.HardSnaps, w.Ghosts = counter("hard_snaps", c.HardSnaps), counter("ghosts", c.Ghosts)
	w.Starved, w.StarvedMoving = counter("starved", c.Starved), counter("starved_moving", c.StarvedMoving)
	w.Unresolved = counter("unresolved", c.Unresolved)
}

// LookAt turns s to an entity of c. One that isn't there has only its id.
func (s *Subject) LookAt(c *replay.Connection, id string) {
	e, _ := c.World.Entity(id)
	e.ID = id
	s.Entity, s.EntityBytes = e, e.Bytes
}

// MatchEntity turns s to one of c's [model.World.Entities], and tries the filter.
func (s *Subject) MatchEntity(f *Filter[Subject], c *replay.Connection, e *model.Entity) (bool, error) {
	s.Entity, s.EntityBytes = *f.complete(c, e), e.Bytes
	return f.Match(s)
}

// complete returns e with what [model.World.Entities] left out, if the expression needs that.
func (f *Filter[Env]) complete(c *replay.Connection, e *model.Entity) *model.Entity {
	if f.needsShape {
		if whole, ok := c.World.Entity(e.ID); ok {
			return new(whole)
		}
	}
	return e
}

// CompileRank compiles a number by which c's [model.World.Entities] can be sorted. It is NaN where it is unknown.
func CompileRank(source string) (func(c *replay.Connection, e *model.Entity) float64, error) {
	f, err := compile[model.Entity](source, expr.AsFloat64())
	if err != nil {
		return nil, err
	}
	return func(c *replay.Connection, e *model.Entity) float64 {
		result, _ := f.run(f.complete(c, e)) // what can't be worked out is unknown
		if rank, ok := result.(float64); ok {
			return rank
		}
		return math.NaN()
	}, nil
}

// AboutEvent reports whether a breakpoint's condition has any of an event's names.
func AboutEvent(f *Filter[Subject]) bool { return f.Uses(Names[Event]()...) || f.Uses("bytes") }

// MatchEvent returns the first entity that e concerns for which the filter
// holds. e may be nil, for a packet without events.
func MatchEvent(f *Filter[Subject], c *replay.Connection, p *event.Packet, e event.Event) (id string, match bool, err error) {
	s := uncounted(c, p.At)
	if f.Uses(worldNames...) { // most filters don't, and this runs for every event
		s.SetCounters(&c.Ledger.Counters, c.Ledger)
	}
	s.Event, s.Bytes = Event{Name: p.Name, Dir: p.Dir(), Packet: p.Number}, p.Bytes
	if e != nil {
		s.Kind = e.Kind()
	}
	ids := event.Subjects(e, c.World.Status().Self)
	if len(ids) == 0 {
		match, err = f.Match(&s)
		return "", match, err
	}
	for _, id := range ids {
		s.LookAt(c, id)
		s.Bytes = p.Bytes
		if match, err = f.Match(&s); match || err != nil {
			return id, match, err
		}
	}
	return "", false, nil
}
