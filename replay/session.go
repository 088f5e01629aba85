package replay

import (
	"fmt"
	"math"
	"slices"
	"time"

	"ticktap/internal/timecode"
	"ticktap/model/event"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// Options choose how a recording is analysed.
type Options struct {
	// Conn restricts the analysis to one connection; 0 takes all.
	Conn int
}

// Session is the analysis of a recording up to one moment. It only moves forward.
type Session struct {
	log     *ttap.Log
	options Options
	cursor  *ttap.Cursor
	now     time.Duration
	// records counts the records played: the measure of what a replay costs.
	records int
	conns   []*Connection
	byID    map[int]*Connection
	// recent saves the map lookup, for records come in runs.
	recent  *Connection
	observe func(*Connection, *event.Packet)
	record  record.Record
}

// NewSession returns a session at the start of log.
func NewSession(log *ttap.Log, o Options) *Session {
	return &Session{log: log, options: o, cursor: log.Cursor(ttap.Position{}), byID: map[int]*Connection{}}
}

// Now is the moment that the session shows.
func (s *Session) Now() time.Duration { return s.now }

// Connections returns the connections opened so far, in order.
func (s *Session) Connections() []*Connection { return s.conns }

// Observe calls f with every packet after its world has taken it. It must be
// called before the session plays.
func (s *Session) Observe(f func(*Connection, *event.Packet)) { s.observe = f }

// PlayTo plays all the records up to and including at. A time past the end of the recording means its end.
func (s *Session) PlayTo(at time.Duration) error {
	_, err := s.Play(at, math.MaxInt)
	return err
}

// Play is PlayTo for at most the given number of records. It reports whether it got there.
func (s *Session) Play(at time.Duration, records int) (arrived bool, err error) {
	// The horizon is read first: every record before it is then sure to be seen.
	at = min(at, s.log.Horizon())
	for ; records > 0 && !arrived; records-- {
		more, err := s.cursor.Next(&s.record, at)
		if err == nil && more {
			err = s.apply(&s.record)
		}
		if err != nil {
			return false, err
		}
		arrived = !more
	}
	if arrived {
		s.now = max(s.now, at)
	}
	for _, c := range s.conns {
		if !c.Closed {
			c.World.Advance(s.now)
		}
	}
	return arrived, nil
}

func (s *Session) apply(r *record.Record) error {
	s.now = max(s.now, r.Time)
	r.Time = s.now
	s.records++
	if err := s.route(r); err != nil {
		return fmt.Errorf("the record at %s: %w", timecode.Format(r.Time), err)
	}
	return nil
}

func (s *Session) route(r *record.Record) error {
	switch {
	case r.Conn == 0:
		return s.broadcast(r)
	case s.options.Conn != 0 && r.Conn != s.options.Conn:
		return nil
	case s.recent == nil || s.recent.ID != r.Conn:
		s.recent = s.byID[r.Conn]
	}
	switch {
	case s.recent == nil && r.Kind == record.Open:
		return s.open(r)
	case s.recent == nil || s.recent.Closed:
		return nil // its start was in a lost chunk, of which the reader has warned
	}
	return s.recent.apply(r)
}

func (s *Session) broadcast(r *record.Record) error {
	for _, c := range s.conns {
		if c.Closed {
			continue
		}
		if err := c.apply(r); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) open(r *record.Record) error {
	c, err := newConnection(r)
	if err != nil {
		return err
	}
	if s.observe != nil {
		c.emit = func(p *event.Packet) {
			c.World.Apply(p)
			s.observe(c, p)
		}
	}
	s.conns, s.byID[c.ID] = append(s.conns, c), c
	return nil
}

// clone returns an independent session at the same moment, with no observer.
func (s *Session) clone() *Session {
	twin := NewSession(s.log, s.options)
	twin.cursor, twin.now, twin.records = s.log.Cursor(s.cursor.Position()), s.now, s.records
	twin.conns = slices.Clone(s.conns)
	for i, c := range s.conns {
		twin.conns[i] = c.clone()
		twin.byID[c.ID] = twin.conns[i]
	}
	return twin
}

// weight estimates the memory of a clone, in entities.
func (s *Session) weight() int {
	const perConnection = 20
	total := 1
	for _, c := range s.conns {
		if !c.Closed {
			total += perConnection + c.World.Status().Entities
		}
	}
	return total
}
