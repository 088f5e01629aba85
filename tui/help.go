package tui

import (
	"slices"

	"ticktap/internal/debugger"
)

// helpPane lists every binding, in as many columns as fit.
type helpPane struct {
	theme       *theme
	groups      []keyGroup
	commands    []debugger.Command
	open        bool
	top, height int
}

func (p *helpPane) keys() keyGroup {
	actions := scrollKeys(p.height, func(rows int) { p.top += rows })
	actions[1] = actions[1].hint("↑↓", "scroll")
	return keyGroup{"Help", append(actions, bind("esc", "close", func() { p.open, p.top = false, 0 }, "esc", "?", "q").hint("esc", "close"))}
}

func (p *helpPane) view(width, height int) panel {
	const keyWidth, columnWidth = 9, 36
	var lines []string
	for groups := range slices.Chunk(p.groups, max(width/columnWidth, 1)) {
		rows := 0
		for _, g := range groups {
			rows = max(rows, len(g.actions)+2)
		}
		band := make([]string, rows)
		for _, g := range groups {
			column := []string{"  " + p.theme.bold.Render(g.name)}
			for _, a := range g.actions {
				column = append(column, "  "+p.theme.accent.Render(fit(a.Help().Key, keyWidth))+a.Help().Desc)
			}
			band = beside(band, block(column, min(columnWidth, width), rows))
		}
		lines = append(lines, band...)
	}
	lines = append(lines, "  "+p.theme.bold.Render("Commands, after :"))
	for _, c := range p.commands {
		const usageWidth = 20
		usage := p.theme.accent.Render(fit(c.Name+" "+c.Args, usageWidth))
		for _, line := range wrap(c.Summary, width-usageWidth-3) {
			lines, usage = append(lines, "  "+usage+line), blank(usageWidth)
		}
	}
	p.height, p.top = height, clamp(p.top, 0, len(lines)-height)
	return panel{title: "Keys", footer: p.theme.more(len(lines) - p.top - height - 1), lines: lines[p.top:]}
}

// more says how many lines lie below a pane's edge.
func (t *theme) more(lines int) string {
	if lines <= 0 {
		return ""
	}
	return t.dim.Render("↓ " + plural(lines, "more line"))
}
