package model

import (
	"slices"
	"strings"
	"time"
)

// maxSegments bounds the kinds of move, in case a game gives every run a name of its own.
const maxSegments = 256

// Segment sums up all the runs of one kind of move.
type Segment struct {
	Name string
	// First is when the first run began.
	First             time.Duration
	Runs, Corrections int
	// Largest is unknown when there were corrections and none had a size.
	Largest Measure

	// A game may announce one run with both a mark and a mode, so each has its own count.
	marks, modes int
}

func (s *Segment) add(distance Measure) {
	larger := distance.Known && (!s.Largest.Known || distance.Value > s.Largest.Value)
	if s.Corrections == 0 || larger {
		s.Largest = distance
	}
	s.Corrections++
}

// moves are the segments under way. At most one of the marks is set.
type moves struct{ clientMark, serverMark, mode string }

// Mark starts a run of a segment that the client names, and ends the last mark. An empty name only ends it.
func (l *Ledger) Mark(name string, at time.Duration) {
	l.moves.clientMark, l.moves.serverMark = name, ""
	l.begin(name, at, 1, 0)
}

// ServerMark is [Ledger.Mark] for a mark from the server. It travels with the
// acknowledgements, so it covers the corrections that arrive while it lasts.
func (l *Ledger) ServerMark(name string, at time.Duration) {
	l.moves.clientMark, l.moves.serverMark = "", name
	l.begin(name, at, 1, 0)
}

// Mode states the player's move. A change starts a run; an empty name is no move.
func (l *Ledger) Mode(name string, at time.Duration) {
	if name != l.moves.mode {
		l.moves.mode = name
		l.begin(name, at, 0, 1)
	}
}

func (l *Ledger) begin(name string, at time.Duration, marks, modes int) {
	if name != "" && l.segment(name) == nil && len(l.segments) < maxSegments {
		l.segments = append(l.segments, Segment{Name: name, First: at, Largest: Number(0)})
	}
	if s := l.segment(name); s != nil {
		s.marks, s.modes = s.marks+marks, s.modes+modes
		s.Runs = max(s.marks, s.modes)
	}
}

func (l *Ledger) segment(name string) *Segment {
	for i := range l.segments {
		if l.segments[i].Name == name {
			return &l.segments[i]
		}
	}
	return nil
}

// ClientMark returns the client's mark that is under way, if any.
func (l *Ledger) ClientMark() string { return l.moves.clientMark }

// SegmentsFor returns the segments that a correction arriving now belongs to,
// given the client's mark when the input was sent. It is never nil.
func (l *Ledger) SegmentsFor(clientMark string) []string {
	names := []string{}
	for _, name := range [...]string{clientMark, l.moves.serverMark, l.moves.mode} {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// CurrentSegment names the mark and the mode under way, or is empty.
func (l *Ledger) CurrentSegment() string { return strings.Join(l.SegmentsFor(l.ClientMark()), ", ") }

// Segments returns the kinds of move in order of their first run.
func (l *Ledger) Segments() []Segment {
	all := slices.Clone(l.segments)
	if !l.Knows("corrections") {
		for i := range all {
			all[i].Largest = Measure{}
		}
	}
	return all
}
