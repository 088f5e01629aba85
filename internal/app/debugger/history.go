package debugger

import (
	"slices"
	"strings"
	"time"

	"ticktap/model"
	"ticktap/replay"
)

const (
	// historySpan is how far back plots and trails reach. In heavy traffic they reach
	// only as far as historyWork does, so that a seek stays quick.
	historySpan, leastSpan = 8 * time.Second, time.Second
	historyWork            = 60_000
	momentEvery            = 25 * time.Millisecond
	// longestFrame is the longest step of playing that is sampled as it is, and not played again in finer ones.
	longestFrame = 300 * time.Millisecond
	// smallWorld is the most entities that are all remembered. Beyond it, only the watched one is.
	smallWorld = 128
)

// Moment is a connection at one time in the recent past.
type Moment struct {
	At       time.Duration
	Counters model.Counters
	Samples  []Sample
}

// Sample is an entity at a moment.
type Sample struct {
	ID                     string
	State                  model.State
	Wire, Drawn, Predicted model.Point
	// Model is where a display's transform puts it.
	Model               model.Point
	Speed, Error, Depth model.Measure
	// Updates counts the positions that have arrived.
	Updates int
}

// Of returns the entity's sample, or nil.
func (m *Moment) Of(id string) *Sample {
	if i := slices.IndexFunc(m.Samples, func(s Sample) bool { return s.ID == id }); i >= 0 {
		return &m.Samples[i]
	}
	return nil
}

type history struct {
	moments        []Moment
	conn, revision int
	// only is the one entity that some moments hold, or empty if all hold all.
	only     string
	entities []model.Entity
}

// History returns the moments that lead up to the position, oldest first, and
// the span that they can cover. They hold the watched entity, and in a small
// world all others. They are valid until the next call.
func (d *Debugger) History(watched string) ([]Moment, time.Duration) {
	h, now := &d.history, d.session.Now()
	span := historySpan
	if reach := d.timeline.Reach(historyWork); reach < d.timeline.Head().Now() {
		span = min(max(reach.Truncate(time.Second), leastSpan), span)
	}
	h.moments = slices.DeleteFunc(h.moments, func(m Moment) bool { return m.At >= now || m.At < now-span })
	otherEntity := h.only != "" && h.only != watched
	stale := h.conn != d.ConnID() || h.revision != d.revision || otherEntity
	if stale || len(h.moments) == 0 || h.moments[0].At > max(now-span*3/4, 0)+longestFrame {
		*h = history{conn: d.ConnID(), revision: d.revision, entities: h.entities}
	}
	from := max(now-span, 0).Truncate(momentEvery)
	if n := len(h.moments); n > 0 {
		from = h.moments[n-1].At.Truncate(momentEvery) + momentEvery
	}
	// In a large live world, playing a slow frame again would make the next one slow too.
	coarse := h.only != "" && d.live && d.session == d.timeline.Head()
	if now-from > longestFrame && !coarse || len(h.moments) == 0 {
		past := d.timeline.Fork(from)
		// What can't be read has been reported by the head, which came this way first.
		for at := from; at < now && past.PlayTo(at) == nil; at += momentEvery {
			h.take(past, watched)
		}
	}
	h.take(d.session, watched)
	return h.moments, span
}

func (h *history) take(s *replay.Session, watched string) {
	m := Moment{At: s.Now()}
	if c := s.Connection(h.conn); c != nil {
		m.Counters, h.entities = c.Ledger.Counters, h.entities[:0]
		if c.World.Status().Entities <= smallWorld {
			h.entities = c.World.Entities(h.entities)
		} else {
			e, _ := c.World.Entity(watched)
			h.entities, h.only = append(h.entities, e), watched
		}
		m.Samples = make([]Sample, len(h.entities))
		for i := range h.entities {
			e := &h.entities[i]
			m.Samples[i] = Sample{e.ID, e.State, e.Wire, e.Drawn, e.Predicted, model.Point{}, e.Speed, e.Error, e.Depth, e.Updates}
			if strings.HasSuffix(e.Type, "_display") {
				if whole, _ := c.World.Entity(e.ID); whole.Display != nil {
					m.Samples[i].Model = whole.Display.Origin
				}
			}
		}
	}
	h.moments = append(h.moments, m)
}
