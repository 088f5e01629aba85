package report

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"ticktap/internal/app/plot"
	"ticktap/model"
)

const (
	// candidates is how many entities of a connection are followed. Some turn out to have nothing to show.
	candidates = 12
	// A close-up is short enough for one tick to be seen, and starts a little before its finding.
	closeUpSpan, closeUpLead = 4 * time.Second, 1500 * time.Millisecond
	// frame is the time between the samples of a close-up: that of a screen.
	frame = time.Second / 60
	// maxSamples bounds the work outside the close-ups. It gives every frame of half an hour.
	maxSamples = 108_000
	// buckets is the resolution of a plot of a whole connection.
	buckets = 240
)

// trace is what the plots show of one entity. Its size doesn't depend on the recording's.
type trace struct {
	conn           int
	id, kind, unit string
	local, rides   bool
	// predicts is true for a player whose depth is that of unacknowledged inputs.
	predicts    bool
	from, until time.Duration
	// findings name the entity: first that of the close-up, then the gravest.
	findings    []Finding
	corrections []Correction

	// closeUp holds the frames from start on. Without a finding, it waits for the entity to move.
	closeUp []pose
	start   time.Duration
	waiting bool
	last    model.Point

	errors, depths [buckets]extent

	rest rest
}

// pose is an entity in one frame.
type pose struct {
	at time.Duration
	plot.Sample
}

// extent is the range of some numbers.
type extent struct {
	low, high float64
	known     bool
}

func (e *extent) add(v float64) {
	switch {
	// Beyond any world, and the differences that a plot takes could overflow.
	case !(math.Abs(v) < 1e15):
	case e.known:
		e.low, e.high = min(e.low, v), max(e.high, v)
	default:
		*e = extent{v, v, true}
	}
}

func (e extent) size() float64 { return e.high - e.low }

// newTraces chooses the entities that matter most: those of the gravest findings, one for
// each rule before any second; then the player; then those that the server says most about.
func newTraces(c Connection) []*trace {
	findings := slices.DeleteFunc(slices.Clone(c.Findings), func(f Finding) bool { return f.Entity == "" })
	slices.SortStableFunc(findings, graver)
	var first, rest []string
	rules := map[string]bool{}
	for _, f := range findings {
		if rules[f.Rule.Name] {
			rest = append(rest, f.Entity)
		} else {
			first, rules[f.Rule.Name] = append(first, f.Entity), true
		}
	}
	ids := slices.Concat(first, rest, []string{c.self})
	for _, e := range c.Cost.Entities {
		ids = append(ids, e.ID)
	}
	var traces []*trace
	for _, id := range ids {
		if id == "" || len(traces) == candidates || slices.ContainsFunc(traces, func(t *trace) bool { return t.id == id }) {
			continue
		}
		t := &trace{conn: c.ID, id: id, unit: cmp.Or(short(c.unit, widestCell), "units"), from: c.from, until: c.until, start: c.from, waiting: true}
		t.findings = slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Entity != id && !slices.Contains(f.Entities, id) })
		// The close-up is of a fault that the entity causes, if there is one.
		if i := slices.IndexFunc(t.findings, func(f Finding) bool { return f.Entity == id }); i > 0 {
			t.findings = slices.Concat(t.findings[i:i+1], t.findings[:i], t.findings[i+1:])
		}
		t.corrections = slices.DeleteFunc(slices.Clone(c.Corrections), func(k Correction) bool { return k.Entity != id })
		if len(t.findings) > 0 {
			t.start, t.waiting = max(t.findings[0].beginsFor(id)-closeUpLead, c.from), false
		}
		traces = append(traces, t)
	}
	return traces
}

func (f Finding) beginsFor(id string) time.Duration {
	if id == f.Entity {
		return f.entityAt
	}
	return time.Duration(f.At)
}

func (t *trace) sample(at time.Duration, e model.Entity, present bool) {
	p := pose{at, plot.SampleOf(&e)}
	// A rider's wire position is relative to its parent, or stale.
	if e.Parent != "" {
		p.Wire = model.Point{}
	}
	// A close-up also shows where a display's model is before its first tick.
	if e.Display != nil {
		p.Model = e.Display.Origin
	}
	now := glance{p.Wire, p.Drawn, p.Model, p.Error, p.Depth, e.Parent, present}
	// Every snapshot changes the depth of an entity at rest. Only a finding makes that worth each frame.
	if len(t.findings) == 0 {
		now.depth.Value = 0
	}
	t.rest.see(at, now)
	if t.waiting {
		if now := cmp.Or(p.Model, p.Drawn); now.Known && t.last.Known && now != t.last {
			t.start, t.waiting = at, false
		} else {
			t.last = now
		}
	}
	inCloseUp := at >= t.start && at <= t.start+closeUpSpan
	hasAppeared := present || len(t.closeUp) > 0
	if !t.waiting && inCloseUp && hasAppeared {
		t.closeUp, t.rides = append(t.closeUp, p), t.rides || e.Parent != ""
	}
	if !present {
		return
	}
	t.kind, t.local, t.predicts = e.Type, e.Local, e.ClientPredicts
	i := column(at, t.from, t.until, buckets)
	if p.Error.Known {
		t.errors[i].add(p.Error.Value)
	}
	if p.Depth.Known {
		t.depths[i].add(p.Depth.Value)
	}
}

// column returns which of n equal parts of a span holds at.
func column(at, from, until time.Duration, n int) int {
	return min(max(int(float64(at-from)/float64(max(until-from, 1))*float64(n)), 0), n-1)
}

// Title names the entity. It holds text from the game.
func (t *trace) Title() string {
	title := strings.TrimSpace(short(t.kind, widestCell) + " " + short(t.id, widestCell))
	if t.local {
		title += " (the player)"
	}
	return title
}

// series is one of an entity's positions through a close-up.
type series struct {
	name string
	of   func(pose) model.Point
}

// series returns those that have something to show, the one to draw on top last.
func (t *trace) series() []series {
	all := []series{
		{"wire", func(p pose) model.Point { return p.Wire }},
		{"drawn", func(p pose) model.Point { return p.Drawn }},
	}
	if slices.ContainsFunc(t.closeUp, func(p pose) bool { return p.Model.Known && p.Model != p.Drawn }) {
		all = append(all, series{"model", func(p pose) model.Point { return p.Model }})
	}
	return slices.DeleteFunc(all, func(s series) bool {
		return !slices.ContainsFunc(t.closeUp, func(p pose) bool { return s.of(p).Known })
	})
}

// window is the time that the close-up covers.
func (t *trace) window() (from, until time.Duration) {
	return t.closeUp[0].at, t.closeUp[len(t.closeUp)-1].at
}

// axis is one of x, y and z, with the range that a close-up covers on it.
type axis struct {
	index int
	extent
}

func (a axis) name() string { return "xyz"[a.index : a.index+1] }

// axes returns the three, the one with the most motion first.
func (t *trace) axes() []axis {
	axes := []axis{{index: 0}, {index: 2}, {index: 1}}
	for _, s := range t.series() {
		for _, p := range t.closeUp {
			for i := range axes {
				if at := s.of(p); at.Known {
					axes[i].add(at.Vec[axes[i].index])
				}
			}
		}
	}
	slices.SortStableFunc(axes, func(a, b axis) int { return cmp.Compare(b.size(), a.size()) })
	return axes
}

// overall is the range of all the buckets.
func overall(all []extent) (e extent) {
	for _, b := range all {
		if b.known {
			e.add(b.low)
			e.add(b.high)
		}
	}
	return e
}
