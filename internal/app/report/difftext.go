package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/prose"
)

// DiffWriter returns the function that writes a comparison in the named format.
func DiffWriter(format string) (func(io.Writer, *Diff) error, error) {
	switch strings.ToLower(format) {
	case "text":
		return writeDiffText, nil
	case "json":
		return writeJSON[Diff], nil
	}
	return nil, hint.With(fmt.Errorf("there is no format %q", format), "the formats are text and json")
}

func writeDiffText(w io.Writer, d *Diff) error {
	var p page
	p.side("A: ", d.A)
	p.side("B: ", d.B)
	counters := slices.DeleteFunc(slices.Clone(d.Counters), func(r Row[Tally]) bool {
		return !d.A.coverage.Applies(r.Name) && !d.B.coverage.Applies(r.Name)
	})
	changed := map[Change][]string{}
	compare(&p, "counter", "/min", counters, Tally.cells, changed)
	compare(&p, "finding", "/min", d.Findings, RuleTally.cells, changed)
	compare(&p, "motion", "/min", d.Motion, Motion.cells, changed)
	compare(&p, "move", "/run", d.Segments, SegmentRate.cells, changed)
	p.gap()
	if len(changed[Better])+len(changed[Worse]) == 0 && !d.unanswered {
		p.line("", "Nothing got better or worse.")
	}
	for _, verdict := range []struct {
		lead   string
		change Change
	}{{"Better in B: ", Better}, {"Worse in B: ", Worse}, {"Can't be compared: ", Uncertain}} {
		if names := changed[verdict.change]; len(names) > 0 {
			p.line(verdict.lead, strings.Join(names, ", "))
		}
	}
	return p.writeTo(w)
}

func (p *page) side(lead string, s Side) {
	p.line(lead, fmt.Sprintf("%s, %s over %s", s.Name, s.Connected, prose.Count(s.Connections, "connection")))
	p.line("   examined: ", s.examined.String())
	for _, ignored := range s.Ignored {
		p.WriteString("   ignored: " + ignored.String() + "\n") // an expression isn't wrapped
	}
}

// compare writes one table, and adds the names of its rows to changed.
func compare[T figures](p *page, kind, per string, all []Row[T], cells func(T) (total, rate string), changed map[Change][]string) {
	if len(all) == 0 {
		return
	}
	rows := [][]string{{kind, "A", "B", "A" + per, "B" + per, ""}}
	for _, r := range all {
		totalA, rateA := cells(r.A)
		totalB, rateB := cells(r.B)
		row, name := []string{r.Name, totalA, totalB, rateA, rateB, ""}, r.Name
		if r.Change == Better || r.Change == Worse {
			row[5] = string(r.Change)
		}
		if kind == "move" {
			name = "move " + short(name, widestCell)
		}
		// Some counters share their name with a rule.
		if rows = append(rows, row); !slices.Contains(changed[r.Change], name) {
			changed[r.Change] = append(changed[r.Change], name)
		}
	}
	p.gap()
	p.table("lrrrrl", rows)
}

func (t Tally) cells() (total, rate string) {
	if t.Count.Known && !t.PerMinute.Known {
		return figure(t.Count, 0, ""), "-"
	}
	if t.PerMinute.Value > 0 && t.PerMinute.Value < 0.1 {
		return figure(t.Count, 0, ""), "<0.1"
	}
	return figure(t.Count, 0, ""), figure(t.PerMinute, 1, "")
}

func (t RuleTally) cells() (total, rate string) {
	if total, rate = t.Tally.cells(); t.Severity != nil {
		total += " (" + t.Severity.String() + ")"
	}
	return total, rate
}

func (s SegmentRate) cells() (total, rate string) {
	if s.Runs == 0 {
		return "not run", "-"
	}
	total = figure(s.Corrections, 0, " in "+prose.Count(s.Runs, "run"))
	if s.Corrections.Value > 0 {
		total += ", up to " + distance(s.Largest)
	}
	return total, figure(s.PerRun, 2, "")
}
