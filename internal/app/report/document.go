package report

import (
	"cmp"
	"fmt"
	"html/template"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ticktap/internal/app/kind"
	"ticktap/internal/helper/build"
	"ticktap/internal/helper/prose"
	"ticktap/internal/helper/safetext"
	"ticktap/model/rule"
)

// limits keep a document small, whatever the recording. All but the first are for each connection.
type limits struct{ connections, findings, moves, entities int }

// longestText bounds a sentence that quotes the game.
const longestText = 500

// document is what the Markdown and HTML reports say. It is meant for sharing,
// so it leaves out the server's address and the player's name.
type document struct {
	Name, Span, Verdict, Version, Command string
	// Fails is whether Command does.
	Fails    bool
	Warnings []string
	Chapters []chapter
	// Omitted counts the connections without a chapter.
	Omitted int
}

// chapter is one connection of a document.
type chapter struct {
	ID              int
	Facts, Counters []fact
	// Moves starts with a row of headings, unless it is empty.
	Moves                         [][]string
	Findings                      []Finding
	OmittedMoves, OmittedFindings int
	Traces                        []*trace
	// Films has a place for each of Findings, in HTML only. Most are empty.
	Films []template.URL
}

func newDocument(r *Report, src Source, most limits) (*document, error) {
	if len(r.Connections) > 0 && kind.Of(r.Connections[0].Kind).Logged {
		src.Path = filepath.Base(src.Path) // its folders name the user and the project
	}
	d := &document{Name: short(r.name, longestText), Version: build.Version(), Command: src.command(), Span: r.span()}
	for _, warning := range r.Warnings[:min(len(r.Warnings), most.connections)] {
		d.Warnings = append(d.Warnings, short(warning, longestText))
	}
	d.Verdict, d.Fails = r.verdict()
	shown := best(r.Connections, most.connections, func(a, b Connection) int { return cmp.Compare(b.weight(), a.weight()) })
	d.Omitted = len(r.Connections) - len(shown)
	var traces []*trace
	for _, c := range shown {
		ch := newChapter(c, most)
		d.Chapters, traces = append(d.Chapters, ch), append(traces, ch.Traces...)
	}
	if err := follow(src, traces); err != nil {
		return nil, err
	}
	for i := range d.Chapters {
		ch := &d.Chapters[i]
		ch.Traces = slices.DeleteFunc(ch.Traces, func(t *trace) bool { return len(t.closeUp) < 2 })
		ch.Traces = ch.Traces[:min(len(ch.Traces), most.entities)]
	}
	return d, nil
}

func newChapter(c Connection, most limits) chapter {
	ch := chapter{ID: c.ID, Facts: c.publicFacts(), Counters: c.counters(), Findings: best(c.Findings, most.findings, graver), Traces: newTraces(c)}
	ch.OmittedFindings = len(c.Findings) - len(ch.Findings)
	for i := range ch.Findings {
		f := &ch.Findings[i]
		f.Entity, f.Message, f.Fix = short(f.Entity, widestCell), short(f.Message, longestText), short(f.Fix, longestText)
	}
	if moves := best(c.Segments, most.moves, func(a, b Segment) int { return cmp.Compare(b.Corrections, a.Corrections) }); len(moves) > 0 {
		ch.Moves, ch.OmittedMoves = moveRows(moves, c.knows("corrections")), len(c.Segments)-len(moves)
		for _, row := range ch.Moves {
			row[0] = short(row[0], widestCell)
		}
	}
	return ch
}

// weight ranks connections by their gravest finding. One without any comes last.
func (c Connection) weight() int {
	if len(c.Findings) == 0 {
		return 0
	}
	return 1 + int(slices.MinFunc(c.Findings, graver).Severity)
}

func graver(a, b Finding) int {
	return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Count, a.Count))
}

// best returns a copy of the n items that sort first, in their original order.
func best[T any](all []T, n int, compare func(a, b T) int) []T {
	order := make([]int, len(all))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return compare(all[a], all[b]) })
	var out []T
	for _, i := range slices.Sorted(slices.Values(order[:min(len(order), n)])) {
		out = append(out, all[i])
	}
	return out
}

func (r *Report) span() string {
	if r.from > 0 {
		return fmt.Sprintf("%s to %s", Millis(r.from), r.Duration)
	}
	return fmt.Sprintf("%.1f s", time.Duration(r.Duration).Seconds())
}

// verdict counts the findings in words, and reports whether any is a warning or worse.
func (r *Report) verdict() (text string, fails bool) {
	counts := map[rule.Severity]int{}
	for _, c := range r.Connections {
		for _, f := range c.Findings {
			counts[f.Severity]++
		}
	}
	var parts []string
	for _, severity := range []rule.Severity{rule.Error, rule.Warning} {
		if counts[severity] > 0 {
			parts, fails = append(parts, prose.Count(counts[severity], severity.String())), true
		}
	}
	if counts[rule.Info] > 0 {
		parts = append(parts, fmt.Sprintf("%d info", counts[rule.Info]))
	}
	switch coverage := r.coverage(); {
	case len(r.Connections) == 0:
		return "no connections", false
	case len(parts) > 0:
		return strings.Join(parts, ", "), fails
	case coverage.Unexamined() != nil:
		return "nothing was judged", false
	case r.Incomplete != "":
		return "no findings in an incomplete recording", false
	}
	return "no findings", false
}

// short returns text from the game as one line of at most n characters.
// It counts runes, not cells, since a cell can hold any number of combining marks.
func short(text string, n int) string {
	runes := []rune(safetext.Line(text))
	if len(runes) > n {
		return string(runes[:n-1]) + "…"
	}
	return string(runes)
}
