package tui

import (
	"slices"

	"ticktap/internal/app/debugger"
	"ticktap/internal/helper/prose"
)

// helpPane lists every binding, in as many columns as fit.
type helpPane struct {
	theme *theme
	// general keys work everywhere, and special ones in some view or pane.
	general, special []keyGroup
	commands         []debugger.Command
	open             bool
	top, height      int
}

func (p *helpPane) keys() keyGroup {
	actions := scrollKeys(p.height, func(rows int) { p.top += rows })
	actions[1] = actions[1].hint("↑↓", "scroll")
	return keyGroup{"Help", append(actions, bind("esc", "close", func() { p.open, p.top = false, 0 }, "esc", "?", "q").hint("esc", "close"))}
}

// columns sets each group below the column that is shortest so far.
func (p *helpPane) columns(groups []keyGroup, width int) []string {
	const keyWidth, columnWidth = 10, 39
	t, columns := p.theme, make([][]string, max(width/columnWidth, 1))
	byLength := func(a, b []string) int { return len(a) - len(b) }
	for _, g := range groups {
		least := len(slices.MinFunc(columns, byLength))
		column := &columns[slices.IndexFunc(columns, func(c []string) bool { return len(c) == least })]
		*column = append(*column, "  "+t.bold.Render(g.name))
		for _, a := range g.actions {
			*column = append(*column, "  "+t.accent.Render(fit(t.keyName(a.Help().Key), keyWidth))+a.Help().Desc)
		}
		*column = append(*column, "")
	}
	lines := make([]string, len(slices.MaxFunc(columns, byLength)))
	for _, column := range columns {
		lines = beside(lines, block(column, min(columnWidth, width), len(lines)))
	}
	return lines
}

func (p *helpPane) view(width, height int) panel {
	lines := p.columns(p.general, width)
	lines = append(lines, "  "+p.theme.bold.Render("Commands, after :"))
	for _, c := range p.commands {
		const usageWidth = 20
		usage := p.theme.accent.Render(fit(c.Name+" "+c.Args, usageWidth))
		for _, line := range wrap(c.Summary, width-usageWidth-3) {
			lines, usage = append(lines, "  "+usage+line), blank(usageWidth)
		}
	}
	lines = append(append(lines, ""), p.columns(p.special, width)...)
	p.height, p.top = height, clamp(p.top, 0, len(lines)-height)
	return panel{title: "Keys and commands", footer: p.theme.more(len(lines) - p.top - height - 1), lines: lines[p.top:]}
}

// more says how many lines lie below a pane's edge.
func (t *theme) more(lines int) string {
	if lines <= 0 {
		return ""
	}
	return t.dim.Render("↓ " + prose.Count(lines, "more line"))
}
