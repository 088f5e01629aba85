package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

const (
	// Below this size not even one pane is legible.
	minWidth, minHeight = 30, 9
	// Below this size the body holds only the focused pane.
	splitWidth, splitHeight = 72, 14
	// From this width the table has room for its positions beside the map.
	wideWidth = 150
)

// A panel is a pane's content, and the texts set into its frame.
type panel struct {
	title, note, footer string
	lines               []string
}

// View implements [tea.Model].
func (a *app) View() tea.View {
	v := tea.NewView(strings.Join(a.screen(), "\n"))
	v.AltScreen = true
	return v
}

// screen returns exactly as many lines and cells as the terminal has.
func (a *app) screen() []string {
	if a.width < minWidth || a.height < minHeight {
		return block(wrap("Too small. q quits.", a.width), a.width, a.height)
	}
	top := slices.Concat([]string{a.header(), a.counters()}, a.moves(), a.banner())
	bottom := []string{a.timeline(), a.footer()}
	lines := block(top, a.width, len(top))
	lines = append(lines, a.body(a.width, a.height-len(top)-len(bottom))...)
	return append(lines, block(bottom, a.width, len(bottom))...)
}

func (a *app) body(width, height int) []string {
	if a.help.open {
		return a.framed(a.help, width, height)
	}
	if lines := a.splash(min(width-4, 72)); lines != nil {
		return block(centre(lines, width, height), width, height)
	}
	if a.zoomed || width < splitWidth || height < splitHeight {
		return a.framed(a.focus, width, height)
	}
	left, lower := width*11/20, clamp(height*2/5+1, 7, 13)
	if width >= wideWidth {
		left = width * 13 / 20
		return beside(
			append(a.framed(a.table, left, height-lower), a.framed(a.findings, left, lower)...),
			append(a.framed(a.world, width-left, height-lower), a.framed(a.details, width-left, lower)...))
	}
	return append(
		beside(a.framed(a.table, left, height-lower), a.framed(a.world, width-left, height-lower)),
		beside(a.framed(a.details, left, lower), a.framed(a.findings, width-left, lower))...)
}

// framed draws a pane in a border, which is heavy when the pane has the focus.
func (a *app) framed(p pane, width, height int) []string {
	t, content := a.theme, p.view(width-2, height-2)
	edge, title, parts := t.faint, t.bold, strings.Split("╭╮╰╯─│", "")
	if p == a.focus || a.help.open {
		edge, title, parts = t.accent.UnsetBold(), t.accent, strings.Split("┏┓┗┛━┃", "")
	}
	rule := func(first, last, left, right string) string {
		if left != "" {
			left = " " + cut(left, width-4) + " "
		}
		if room := width - 4 - cells(left); right != "" && room > 3 {
			right = " " + cut(right, room) + " "
		} else {
			right = ""
		}
		return edge.Render(first) + left + edge.Render(strings.Repeat(parts[4], max(width-2-cells(left)-cells(right), 0))) + right + edge.Render(last)
	}
	if content.note != "" {
		content.note = t.dim.Render(content.note)
	}
	lines := []string{rule(parts[0], parts[1], title.Render(content.title), content.note)}
	side := edge.Render(parts[5])
	for _, line := range block(content.lines, width-2, height-2) {
		lines = append(lines, side+line+side)
	}
	return append(lines, rule(parts[2], parts[3], content.footer, ""))
}

// block crops and pads lines to a size.
func block(lines []string, width, height int) []string {
	out := make([]string, max(height, 0))
	copy(out, lines)
	for i := range out {
		out[i] = fit(out[i], width)
	}
	return out
}

// beside joins two blocks of one height.
func beside(left, right []string) []string {
	for i := range left {
		left[i] += right[i]
	}
	return left
}

func (a *app) footer() string {
	t := a.theme
	switch {
	case a.filter.editing():
		return a.filter.view(a.width)
	case a.help.open:
		return " " + t.hints(a.width-1, a.help.keys())
	}
	always := t.accent.Render("?") + t.dim.Render(" help  ") + t.accent.Render("q") + t.dim.Render(" quit ")
	groups := []keyGroup{a.focus.keys()}
	for _, g := range a.global {
		groups = append(groups, g.without(groups[0]))
	}
	return spread(" "+t.hints(a.width-cells(always)-3, groups...), always, a.width)
}
