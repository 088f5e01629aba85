package tui

import (
	"cmp"
	"slices"
	"strings"

	"ticktap/internal/app/debugger"
	"ticktap/internal/app/query"
	"ticktap/model"
	"ticktap/model/rule"
)

// An ordering ranks the rows of the entity table. Ties keep the order of ids.
type ordering struct {
	name string
	// Rows go by text, or by number from the largest down.
	text   func(*model.Entity) string
	number func(*scene, *model.Entity) float64
	// column, if set, heads the number in the table while the rows go by it.
	column string
	format func(float64) string
	// sums is true if a rig's number is that of all its parts, and not that of the worst.
	sums bool
}

func decimals(n int) func(float64) string { return func(v float64) string { return number(v, n, 7) } }

var orderings = []ordering{
	{name: "worst first", number: (*scene).badness},
	{name: "id"},
	{name: "type", text: func(e *model.Entity) string { return e.Type }},
	{name: "label", text: func(e *model.Entity) string { return cmp.Or(e.Label, "\xff") }},
	{name: "error", number: func(_ *scene, e *model.Entity) float64 { return e.Error.Value }},
	{name: "speed", number: func(_ *scene, e *model.Entity) float64 { return e.Speed.Value }, column: "SPEED", format: decimals(2)},
	{name: "bytes", number: func(_ *scene, e *model.Entity) float64 { return float64(e.Bytes) }, column: "BYTES", format: byteSize, sums: true},
	{name: "frozen_ms", number: func(_ *scene, e *model.Entity) float64 { return e.FrozenMS.Value }, column: "FROZEN", format: decimals(0)},
	{name: "largest_jump", number: func(_ *scene, e *model.Entity) float64 { return e.LargestJump.Value }, column: "JUMP", format: decimals(2)},
	{name: "judder", number: func(_ *scene, e *model.Entity) float64 { return e.Judder.Value }, column: "JUDDER", format: decimals(2)},
}

func (s *scene) order() *ordering { return cmp.Or(s.typedOrder, &orderings[s.ordering]) }

func (s *scene) sortCommand() debugger.Command {
	run := func(source string) (string, error) {
		rank, err := query.CompileRank(source)
		if err == nil {
			s.typedOrder = &ordering{
				name: inert(source), number: func(s *scene, e *model.Entity) float64 { return rank(s.conn, e) },
				column: "VALUE", format: func(v float64) string { return measure(model.Number(v), 2, "") },
			}
		}
		return "", err
	}
	return debugger.Command{Name: "sort", Args: "EXPR", Summary: "sort the entities by a number, the largest first", Words: query.Names[model.Entity], Run: run}
}

// faultsSoFar maps each entity to the most serious and then latest finding about it up to the moment on screen.
func (s *scene) faultsSoFar() {
	clear(s.faults)
	for i := range s.findings {
		f := &s.findings[i]
		if f.At > s.now || f.Severity == rule.Info {
			continue
		}
		for id := range f.Affected() {
			if known := s.faults[id]; known == nil || f.Severity >= known.Severity {
				s.faults[id] = f
			}
		}
	}
}

// badness goes by findings, which last. States and errors change too fast for a table to be read.
func (s *scene) badness(e *model.Entity) float64 {
	if len(s.faults) > 0 {
		if f := s.faults[e.ID]; f != nil && f.Entity == e.ID {
			return 2.5 + float64(f.Severity) // the culprit goes before the others of its finding
		} else if f != nil {
			return 2 + float64(f.Severity)
		}
	}
	switch {
	case e.State == model.Unresolved:
		return 2
	case e.Local:
		return 1
	}
	return 0
}

// sort fills s.rows with the indices of the entities, in order.
func (s *scene) sort() {
	o := s.order()
	s.rows, s.ranks = s.rows[:0], s.ranks[:0]
	for i := range s.entities {
		if s.rows = append(s.rows, i); o.number != nil {
			s.ranks = append(s.ranks, o.number(s, &s.entities[i]))
		}
	}
	switch {
	case o.number != nil:
		slices.SortFunc(s.rows, func(a, b int) int { return cmp.Or(cmp.Compare(s.ranks[b], s.ranks[a]), a-b) })
	case o.text != nil:
		slices.SortFunc(s.rows, func(a, b int) int {
			return cmp.Or(strings.Compare(o.text(&s.entities[a]), o.text(&s.entities[b])), a-b)
		})
	}
}

// topRows appends the heads of rigs and the entities that are in none, as indices into the folds.
// A rig goes where its worst part would, or where its head would if the order isn't by a number.
func (s *scene) topRows(dst []int) []int {
	f, o := s.rigs(), s.order()
	listed := make([]bool, len(f.all))
	for _, row := range s.rows {
		i := f.place[row]
		head := f.Head(i)
		waitsForHead := head != i && o.number == nil && s.narrowing == ""
		if !listed[head] && !waitsForHead {
			dst, listed[head] = append(dst, head), true
		}
	}
	if o.sums && len(f.parts) > 0 {
		sums := make([]float64, len(f.all))
		for i := range f.all {
			sums[f.Head(i)] += o.number(s, &f.all[i])
		}
		slices.SortStableFunc(dst, func(a, b int) int { return cmp.Compare(sums[b], sums[a]) })
	}
	return dst
}

// byteSize fits in 7 cells.
func byteSize(n float64) string {
	if n < 1000 {
		return number(n, 0, 3) + " B"
	}
	units := []string{" KB", " MB", " GB"}
	for n /= 1000; n >= 999.5 && len(units) > 1; n /= 1000 {
		units = units[1:]
	}
	return number(n, 1, 4) + units[0]
}
