package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"ticktap/internal/app/verdict"
	"ticktap/model"
	"ticktap/model/rule"
)

// tolerance is the change in a rate that counts as none: two runs of one scene are never equally long.
const tolerance = 0.05

// Change is how B compares with A.
type Change string

// The changes. Neutral is for figures that are neither good nor bad.
const (
	Better    Change = "better"
	Worse     Change = "worse"
	Same      Change = "same"
	Neutral   Change = "neutral"
	Uncertain Change = unknown
)

// Diff compares two recordings, each summed over its connections.
type Diff struct {
	Schema   int                `json:"schema"`
	A        Side               `json:"a"`
	B        Side               `json:"b"`
	Counters []Row[Tally]       `json:"counters"`
	Findings []Row[RuleTally]   `json:"findings"`
	Segments []Row[SegmentRate] `json:"segments"`
	Motion   []Row[Motion]      `json:"motion"`

	unanswered bool
}

// Side is one of the two recordings.
type Side struct {
	Name        string `json:"name"`
	Connections int    `json:"connections"`
	// Connected is the sum of the connections' lengths, which the rates are averaged over.
	Connected Millis   `json:"connected_ms"`
	Examined  Examined `json:"examined"`
	// Ignored has the findings that were left out, for each condition.
	Ignored []verdict.Ignored `json:"ignored,omitempty"`

	conns      []Connection
	examined   model.Examined
	coverage   verdict.Coverage
	missing    string
	smoothness *Smoothness
}

type figures interface {
	Tally | RuleTally | SegmentRate | Motion
}

// Row is one figure in both recordings.
type Row[T figures] struct {
	Name   string `json:"name"`
	A      T      `json:"a"`
	B      T      `json:"b"`
	Change Change `json:"change"`
}

// Tally is how often something happened.
type Tally struct {
	Count     model.Measure `json:"count"`
	PerMinute model.Measure `json:"per_minute"`
}

// RuleTally is the sightings of one rule.
type RuleTally struct {
	Tally
	Episodes int `json:"episodes"`
	// Severity is the gravest, or nil without any episode.
	Severity *rule.Severity `json:"severity"`
}

// SegmentRate is the corrections during one kind of move.
type SegmentRate struct {
	Runs        int           `json:"runs"`
	Corrections model.Measure `json:"corrections"`
	PerRun      model.Measure `json:"per_run"`
	Largest     model.Measure `json:"largest"`
}

// Ignore leaves the findings that match out of a comparison.
func (r *Report) Ignore(g verdict.Ignores) (err error) {
	r.ignored, err = g.Match(r.results)
	return err
}

// Compare returns how b differs from a.
func Compare(a, b *Report) *Diff {
	d := &Diff{Schema: schema, A: newSide(a), B: newSide(b), Findings: []Row[RuleTally]{}, Segments: []Row[SegmentRate]{}}
	for i, counter := range (model.Counters{}).List() {
		row := Row[Tally]{counter.Name, d.A.counter(i, counter.Name), d.B.counter(i, counter.Name), Neutral}
		switch counter.Name {
		case "buffered": // a number of entities, not of events
			row.A.PerMinute, row.B.PerMinute = model.Measure{}, model.Measure{}
		case "packets", "sampled":
		default:
			row.Change = lowerIsBetter(row.A.PerMinute, row.B.PerMinute)
		}
		d.Counters = append(d.Counters, row)
	}
	// Warm-up and rest raise starved too, and no player sees those.
	d.counter("starved").Change = d.counter("starved_moving").Change
	for _, r := range rule.All() {
		if a, b := d.A.sightings(r), d.B.sightings(r); a.Episodes+b.Episodes > 0 {
			d.Findings = append(d.Findings, Row[RuleTally]{r.Name, a, b, compareRule(a, b)})
		}
	}
	d.Motion = compareMotion(d.A, d.B)
	movesA, movesB := d.A.moves(), d.B.moves()
	all := maps.Clone(movesA)
	maps.Copy(all, movesB)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		a, b := movesA[name], movesB[name]
		change := lowerIsBetter(a.PerRun, b.PerRun)
		if change == Same && a.Largest.Known && b.Largest.Known {
			change = lowerIsBetter(a.Largest, b.Largest)
		}
		d.Segments = append(d.Segments, Row[SegmentRate]{name, a, b, change})
	}
	return d
}

func (d *Diff) counter(name string) *Row[Tally] {
	return &d.Counters[slices.IndexFunc(d.Counters, func(r Row[Tally]) bool { return r.Name == name })]
}

// Judge withdraws every "better" and "worse" unless both recordings can be judged, and then says why.
func (d *Diff) Judge(allowGaps bool) (warnings []string, unanswered error) {
	for _, s := range []*Side{&d.A, &d.B} {
		warning, err := verdict.Gaps(s.missing, allowGaps)
		if err = cmp.Or(s.coverage.Unexamined(), err); err != nil {
			withdraw(d.Counters)
			withdraw(d.Findings)
			withdraw(d.Segments)
			withdraw(d.Motion)
			d.unanswered = true
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		if warning != "" {
			warnings = append(warnings, s.Name+": "+warning)
		}
	}
	return warnings, nil
}

func withdraw[T figures](rows []Row[T]) {
	for i := range rows {
		if rows[i].Change != Neutral {
			rows[i].Change = Uncertain
		}
	}
}

func newSide(r *Report) Side {
	s := Side{Name: r.name, Connections: len(r.Connections), conns: r.Connections, coverage: r.coverage(), missing: r.Incomplete, Ignored: r.ignored, smoothness: r.Smoothness}
	for _, c := range r.Connections {
		s.Connected += Millis(c.until - c.from)
		s.examined.Add(c.ledger.Examined)
	}
	s.Examined = newExamined(s.examined)
	return s
}

func (s Side) tally(count int) Tally {
	return Tally{model.Number(float64(count)), model.Number(float64(count) * 60_000 / float64(time.Duration(s.Connected).Milliseconds()))}
}

func (s Side) counter(index int, name string) Tally {
	if !s.coverage.Tells(name) {
		return Tally{}
	}
	sum := 0
	for _, c := range s.conns {
		sum += c.Counters.List()[index].Value
	}
	return s.tally(sum)
}

func (s Side) sightings(r *rule.Rule) (t RuleTally) {
	count := 0
	for _, c := range s.conns {
		for _, f := range c.Findings {
			if f.Rule != r || verdict.IsIgnored(s.Ignored, f.Number) {
				continue
			}
			count, t.Episodes = count+f.Count, t.Episodes+1
			if t.Severity == nil || f.Severity > *t.Severity {
				t.Severity = &f.Severity
			}
		}
	}
	if count > 0 || s.coverage.Finds(r) {
		t.Tally = s.tally(count)
	}
	return t
}

func (s Side) moves() map[string]SegmentRate {
	sums := map[string]Segment{}
	for _, c := range s.conns {
		for _, m := range c.Segments {
			sum := sums[m.Name]
			if sum.Corrections == 0 || m.Largest.Value > sum.Largest.Value {
				sum.Largest = m.Largest
			}
			sum.Runs, sum.Corrections = sum.Runs+m.Runs, sum.Corrections+m.Corrections
			sums[m.Name] = sum
		}
	}
	rates := map[string]SegmentRate{}
	for name, sum := range sums {
		rates[name] = SegmentRate{Runs: sum.Runs}
		if n := float64(sum.Corrections); s.coverage.Tells("corrections") {
			rates[name] = SegmentRate{sum.Runs, model.Number(n), model.Number(n / float64(sum.Runs)), sum.Largest}
		}
	}
	return rates
}

// compareRule goes by severity, then by rate. Info is no fault, so it is neither better nor worse.
func compareRule(a, b RuleTally) Change {
	grade := func(t RuleTally) rule.Severity {
		if t.Severity == nil {
			return rule.Info
		}
		return *t.Severity
	}
	switch order := cmp.Compare(grade(b), grade(a)); {
	case !a.Count.Known || !b.Count.Known:
		return Uncertain
	case order < 0:
		return Better
	case order > 0:
		return Worse
	case grade(a) == rule.Info:
		return Neutral
	}
	return lowerIsBetter(a.PerMinute, b.PerMinute)
}

func lowerIsBetter(a, b model.Measure) Change {
	switch {
	case !a.Known || !b.Known:
		return Uncertain
	case math.Abs(a.Value-b.Value) <= tolerance*max(a.Value, b.Value):
		return Same
	case b.Value < a.Value:
		return Better
	}
	return Worse
}
