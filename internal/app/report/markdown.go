package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"ticktap/internal/helper/prose"
	"ticktap/internal/helper/safetext"
)

// markdown collects GitHub's dialect. Text from the game goes only into code spans and fences:
// elsewhere, no escape stops GitHub from making mentions, references and links of it.
type markdown struct{ strings.Builder }

func writeMarkdown(w io.Writer, r *Report, src Source) error {
	// These keep it within an issue's 65,536 characters.
	d, err := newDocument(r, src, limits{connections: 3, findings: 10, moves: 15, entities: candidates})
	if err != nil {
		return err
	}
	var m markdown
	m.block("## %s: %s", code(d.Name), d.Verdict)
	m.block("%s, analysed by ticktap %s. %s", d.Span, code(d.Version), d.Reproduce())
	m.fence("sh", d.Command+"\n")
	for _, warning := range d.Warnings {
		m.block("**Warning:** %s", code(warning))
	}
	for _, c := range d.Chapters {
		m.chapter(c)
	}
	m.more(d.Omitted, "connection")
	_, err = io.WriteString(w, strings.TrimSuffix(m.String(), "\n"))
	return err
}

// Reproduce introduces the command.
func (d *document) Reproduce() string {
	if d.Fails {
		return "To reproduce it, run this; it exits 1 on any warning or error:"
	}
	return "To confirm it, run this:"
}

func (m *markdown) chapter(c chapter) {
	m.block("### Connection %d", c.ID)
	for _, f := range c.Facts {
		fmt.Fprintf(m, "- %s: %s\n", f.Name, code(f.Value))
	}
	m.WriteByte('\n')
	counters := make([][]string, 2)
	for _, f := range c.Counters {
		counters[0], counters[1] = append(counters[0], f.Name), append(counters[1], f.Value)
	}
	m.table("--:", counters)
	if len(c.Moves) > 0 {
		for _, row := range c.Moves[1:] {
			row[0] = cell(row[0])
		}
		m.block("#### Corrections per move")
		m.table(":--", c.Moves)
		m.more(c.OmittedMoves, "move")
	}
	if plot := c.textPlot(); plot != "" {
		m.fence("text", plot)
	}
	if len(c.Findings) > 0 {
		m.block("#### Findings")
	}
	for _, f := range c.Findings {
		m.finding(f)
	}
	m.more(c.OmittedFindings, "finding")
}

// textPlot draws the first culprit that moves, or else the first entity. Without findings, any that moves will do.
func (c chapter) textPlot() string {
	for _, t := range c.Traces {
		culprit := slices.ContainsFunc(t.findings, func(f Finding) bool { return f.Entity == t.id })
		if t.axes()[0].size() > 0 && (culprit || len(c.Traces[0].findings) == 0) {
			return t.textPlot()
		}
	}
	if len(c.Traces) == 0 {
		return ""
	}
	return c.Traces[0].textPlot()
}

func (m *markdown) finding(f Finding) {
	if f.Entity != "" {
		f.Entity = code(f.Entity)
	}
	m.block("**%d. %s** (%s) %s", f.Number, f.Rule.Name, f.Severity, f.Where())
	var p page
	// The rest of a message is indented, so that the game's text can't pass for a line of ours.
	p.WriteString(strings.Join(prose.Wrap(safetext.Line(f.Message), textWidth-2), "\n  ") + "\n")
	p.advice("", f)
	m.fence("text", p.String())
}

func (m *markdown) block(format string, args ...any) { fmt.Fprintf(m, format+"\n\n", args...) }

func (m *markdown) more(n int, noun string) {
	if n > 0 {
		m.block("And %s; `--format json` lists them all.", prose.Count(n, "more "+noun))
	}
}

// table writes rows under the first. Every column but the first is aligned right.
func (m *markdown) table(firstColumn string, rows [][]string) {
	for i, row := range rows {
		m.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			m.WriteString("|" + firstColumn + strings.Repeat("|--:", len(row)-1) + "|\n")
		}
	}
	m.WriteByte('\n')
}

// fence writes whole lines as a block of code.
func (m *markdown) fence(language, lines string) {
	m.block("%s%s\n%s%[1]s", backticks(lines, 3), language, lines)
}

// backticks returns a run of at least n that text doesn't hold.
func backticks(text string, n int) string {
	run := strings.Repeat("`", n)
	for strings.Contains(text, run) {
		run += "`"
	}
	return run
}

// code returns text as a code span.
func code(text string) string {
	text = safetext.Line(text)
	run := backticks(text, 1)
	if len(run) > 1 || text == "" {
		text = " " + text + " "
	}
	return run + text + run
}

// cell returns text as a code span in a table, where a pipe ends the cell even so.
// Renderers disagree on a backslash before an escaped pipe, so a space parts them.
func cell(text string) string {
	return strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(code(text))
}
