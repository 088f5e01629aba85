package vanilla

import (
	"strconv"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// maxSites bounds the places whose findings are kept apart. A fault that is
	// all over the map has one cause, and mustn't bury the other findings.
	maxSites = 8
	// siteReach is the widest gap, in blocks, between the parts of one model.
	siteReach = 4
	// siteLapse is how long a site outlives its last fault: as long as a finding's episode does.
	siteLapse = 10 * time.Second
)

// variant tells apart the ways in which one rule can be broken.
type variant uint8

const (
	mainVariant variant = iota
	secondVariant
	thirdVariant
	variants
)

// site is a cluster of faulty displays, which is taken to be one model.
type site struct {
	// serial is 0 for a free slot.
	serial    int
	low, high event.Vec
	seen      time.Duration
	groups    [variants]string
}

// sites groups the findings about displays by where they are.
type sites struct {
	// members has the serial of each faulty display's site.
	members slot.Table[int]
	slots   [maxSites]site
	serial  int
}

func (s sites) clone() sites {
	s.members = s.members.Clone()
	return s
}

func (s *site) distance(pos event.Vec) float64 { return outside(&s.low, &s.high, pos).Len() }

// outside returns how far pos lies beyond the box from low to high, along each axis.
func outside(low, high *event.Vec, pos event.Vec) (gap event.Vec) {
	for i := range pos {
		gap[i] = max(0, low[i]-pos[i], pos[i]-high[i])
	}
	return gap
}

// of returns the site of a display, which keeps it wherever it goes.
func (s *sites) of(e *client.Entity, now time.Duration) *site {
	pos := e.Root().Destination().Pos
	if !model.At(pos).Known {
		pos = event.Vec{} // NaN would make the site's bounds hold everything
	}
	member := s.members.Of(e.Slot)
	var nearest, free *site
	for i := range s.slots {
		switch other := &s.slots[i]; {
		case other.serial == 0 || now-other.seen > siteLapse:
			free = other
		case other.serial == *member:
			return other
		case nearest == nil || other.distance(pos) < nearest.distance(pos):
			nearest = other
		}
	}
	if nearest == nil || free != nil && nearest.distance(pos) > siteReach {
		s.serial++
		nearest, *free = free, site{serial: s.serial, low: pos, high: pos}
		for v := range free.groups {
			free.groups[v] = strconv.Itoa(s.serial*len(free.groups) + v)
		}
	}
	for i := range pos {
		nearest.low[i], nearest.high[i] = min(nearest.low[i], pos[i]), max(nearest.high[i], pos[i])
	}
	*member = nearest.serial
	return nearest
}

// raiseAt is [model.Ledger.Raise] for a fault of e, grouped with the like in the displays around it.
func (w *env) raiseAt(e *client.Entity, v variant, s model.Sighting) *model.Finding {
	site := w.sites.of(e, w.Clock.Last)
	site.seen = w.Clock.Last
	s.Entity, s.Group = e.Key, site.groups[v]
	return w.ledger.Raise(s)
}

// raiseRated is raiseAt for a fault that may be too slight or too doubtful for a warning.
// The finding is info until a sighting warns, and the first that does describes it.
func (w *env) raiseRated(e *client.Entity, v variant, s model.Sighting, warns bool) *model.Finding {
	if !warns {
		s.Size = -1 / (1 + s.Size) // in the same order, but below every warning
	}
	f := w.raiseAt(e, v, s)
	if f != nil {
		f.Severity = rule.Info
		if warns {
			f.Severity = rule.Warning
		}
	}
	return f
}
