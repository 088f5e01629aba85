package tui

import (
	"fmt"
	"sort"

	"ticktap/internal/app/debugger"
	"ticktap/internal/app/report"
	"ticktap/internal/helper/prose"
	"ticktap/internal/helper/timecode"
	"ticktap/model"
	"ticktap/model/rule"
)

// findingsPane lists the findings, and explains the one at the cursor. The
// cursor keeps to the latest that has happened until the user moves it.
type findingsPane struct {
	theme *theme
	scene *scene

	cursor, top, height int
	pinned              bool
	// bare leaves the explanation to another pane.
	bare bool
}

func isFault(f model.Finding) bool { return f.Severity != rule.Info }

func (p *findingsPane) keys() keyGroup {
	return keyGroup{"Findings", append(scrollKeys(p.height, p.move),
		bind("enter", "go to the finding", p.visit, "enter").hint("enter", "go to it"))}
}

// past returns the number of findings up to the moment on screen.
func (p *findingsPane) past() int {
	s := p.scene
	return sort.Search(len(s.findings), func(i int) bool { return s.findings[i].At > s.now })
}

func (p *findingsPane) current() int {
	at := p.cursor
	if !p.pinned {
		at = p.past() - 1
	}
	return clamp(at, 0, len(p.scene.findings)-1)
}

func (p *findingsPane) move(rows int) {
	p.cursor, p.pinned = p.current()+rows, true
}

func (p *findingsPane) visit() {
	if len(p.scene.findings) == 0 {
		return
	}
	p.move(0)
	f := p.scene.findings[p.current()]
	p.scene.debug.GoToCulprit(f)
	p.scene.packetSearch = debugger.PacketSearch{Entity: f.Entity}
	switch {
	case p.drawsDisplay(f.Entity):
		p.scene.run("camera follow")
	case p.bare && f.Entity != "":
		p.scene.open("entity")
	case p.bare:
		p.scene.open("packets")
	}
}

// drawsDisplay reports whether an entity is a display with a box, at the moment that the debugger has gone to.
func (p *findingsPane) drawsDisplay(id string) bool {
	conn := p.scene.debug.Conn()
	if conn == nil {
		return false
	}
	e, _ := conn.World.Entity(id)
	return e.Display != nil && e.Box != nil
}

// findingMark tells a finding's severity without colour.
func findingMark(f *model.Finding) string {
	switch f.Severity {
	case rule.Error:
		return "✗"
	case rule.Info:
		return "i"
	}
	return "▲"
}

func (p *findingsPane) click(_, y int) {
	if y < p.height {
		p.cursor, p.pinned = p.top+y, true
	}
}

func (p *findingsPane) view(width, height int) panel {
	t, all := p.theme, p.scene.findings
	reading := p.scene.reading()
	if len(all) == 0 && reading != "" {
		return panel{title: "Findings", note: reading, lines: t.remark("Still reading. Findings appear here as they are found.", width, height)}
	}
	if len(all) == 0 {
		return panel{title: "Findings", lines: p.examined(width, height)}
	}
	cursor, past := p.current(), p.past()
	var story []string
	for _, line := range wrap(inert(all[cursor].Message), width-2) {
		story = append(story, " "+line)
	}
	if fix := all[cursor].Fix; fix != "" {
		for _, line := range wrap("Fix: "+inert(fix), width-2) {
			story = append(story, " "+t.good.Render(line))
		}
	}

	if p.bare {
		story = nil
	}
	p.height = min(len(all), max(height-len(story), (height+1)/2))
	p.top = window(p.top, cursor, p.height, len(all))
	out := panel{title: "Findings", note: fmt.Sprint(len(all))}
	if past < len(all) {
		out.note = fmt.Sprintf("%d so far, of %d", past, len(all))
	}
	if reading != "" {
		out.note += ", " + reading
	}
	first := p.scene.debug.FirstFinding()
	digits := len(fmt.Sprint(first + len(all) - 1))
	for i := p.top; i < p.top+p.height; i++ {
		out.lines = append(out.lines, p.row(all[i], fmt.Sprintf("%*d. ", digits, first+i), i == cursor, i >= past, width))
	}
	out.lines = append(out.lines, story...)
	out.footer = t.more(len(out.lines) - height)
	return out
}

// examined stands in for an empty list, and says how much that means.
func (p *findingsPane) examined(width, height int) []string {
	t, ledger := p.theme, p.scene.ledger()
	lines := []string{" " + t.bold.Render(report.NoFindings(ledger))}
	say := func(text string) {
		for _, line := range wrap(text, width-2) {
			lines = append(lines, " "+t.dim.Render(line))
		}
	}
	say(ledger.Examined.String())
	for _, limit := range ledger.Unjudged() {
		say("Not judged: " + limit.String())
	}
	if hidden := len(lines) - height; hidden > 0 && height > 1 {
		lines = append(lines[:height-1], " "+t.dim.Render("… and "+prose.Count(hidden+1, "more line")))
	}
	return lines
}

func (p *findingsPane) row(f model.Finding, number string, current, future bool, width int) string {
	t := p.theme
	style := t.severity(&f)
	if future {
		style = t.dim
	}
	cursor := " "
	if current {
		cursor, style = "›", style.bold()
	}
	text := findingMark(&f) + " " + f.Rule.Name
	if f.Symptom != "" {
		text += " (" + string(f.Symptom) + ")"
	}
	if f.Entity != "" {
		text += " on " + inert(f.Entity)
	}
	if f.Count > 1 {
		text += fmt.Sprintf(" ×%d", f.Count)
	}
	line := cursor + number + t.dim.Render(timecode.Format(f.At)) + " " + style.Render(text)
	if room := width - cells(line) - 3; room >= 30 && (p.bare || !current) {
		line += "  " + t.dim.Render(cut(inert(f.Message), room))
	}
	return line
}
