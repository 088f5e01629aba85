package model

import (
	"slices"
	"time"
)

// maxCorrections bounds the list of corrections. The counters and segments cover them all.
const maxCorrections = 1000

// Correction is the server overruling what the client predicted.
type Correction struct {
	At time.Duration
	// Kind is the engine's word for it, if the engine reported it.
	Entity, Kind string
	// Base is what the entity stood on, where the engine says so.
	Base string
	// From is where the client had the entity, and To where it was put.
	From, To Point
	// Depth counts the inputs replayed. Ping is in milliseconds.
	Distance, Depth, Ping Measure
	Packet                int
	// Segments are the moves that it belongs to. Nil stands for those under way.
	Segments []string
}

// Correct counts a correction, in the total and in its segments.
func (l *Ledger) Correct(c Correction) {
	if c.Segments == nil {
		c.Segments = l.SegmentsFor(l.ClientMark())
	}
	l.Counters.Corrections++
	l.listed++
	for _, name := range c.Segments {
		if s := l.segment(name); s != nil {
			s.add(c.Distance)
		}
	}
	// Clones share the array, so entries are never moved or changed.
	l.corrections = append(l.corrections[max(0, len(l.corrections)+1-maxCorrections):], c)
}

// Corrections returns the latest corrections, oldest first. The caller must not change them.
func (l *Ledger) Corrections() []Correction { return slices.Clip(l.corrections) }
