package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ticktap/internal/app/debugger"
)

// A pane is a framed part of the screen.
type pane interface {
	// keys apply while the pane has the focus, before all others.
	keys() keyGroup
	// view draws the pane in the given inner size.
	view(width, height int) panel
}

// A view is one arrangement of panes: a tab.
type view struct {
	name string
	// panes are in the order of the tab key. The first has the focus at the start.
	panes []pane
	// layout arranges them in a body of at least splitWidth by splitHeight.
	layout func(width, height int) region
	// keys apply whichever of its panes has the focus.
	keys keyGroup
	// search takes what is typed after /. Without it, / narrows the entities.
	search searcher

	focus pane
}

// A searcher is narrowed by text, as that is typed.
type searcher interface {
	setQuery(text string)
	query() string
	// queryHint says what can be typed.
	queryHint() string
}

// A region is a pane, or regions in a row or a column.
type region struct {
	pane pane
	// size is the cells along the parent's axis. Regions without one share the rest.
	size     int
	vertical bool
	parts    []region
}

func sized(size int, p pane) region     { return region{pane: p, size: size} }
func rest(p pane) region                { return region{pane: p} }
func across(parts ...region) region     { return region{parts: parts} }
func down(parts ...region) region       { return region{parts: parts, vertical: true} }
func (r region) taking(size int) region { r.size = size; return r }

// A slot is where a pane was drawn, frame included.
type slot struct {
	pane                pane
	x, y, width, height int
}

// draw returns the region's lines, and notes where its panes went.
func (a *app) draw(r region, at slot) []string {
	if r.pane != nil {
		at.pane = r.pane
		a.slots = append(a.slots, at)
		return a.framed(r.pane, at.width, at.height)
	}
	spare, flexible := at.width, 0
	if r.vertical {
		spare = at.height
	}
	for _, part := range r.parts {
		if spare -= part.size; part.size == 0 {
			flexible++
		}
	}
	var lines []string
	for _, part := range r.parts {
		size := part.size
		if size == 0 {
			size = spare / flexible
			spare, flexible = spare-size, flexible-1
		}
		if r.vertical {
			at.height = size
			lines, at.y = append(lines, a.draw(part, at)...), at.y+size
			continue
		}
		if at.width = size; lines == nil {
			lines = a.draw(part, at)
		} else {
			lines = beside(lines, a.draw(part, at))
		}
		at.x += size
	}
	return lines
}

func newViews(t *theme, s *scene, pose *posePane) []*view {
	views := []*view{
		overviewView(t, s), mapView(t, s), entityView(t, s), framesView(t, s),
		findingsView(t, s), packetsView(t, s), connectionsView(t, s), poseView(pose),
	}
	for _, v := range views {
		if v.focus = v.panes[0]; v.search == nil {
			v.search = s
		}
	}
	return views
}

// open brings up a view by its name or the start of it, and reports whether there is one.
func (a *app) open(name string) bool {
	i := slices.IndexFunc(a.views, func(v *view) bool { return strings.HasPrefix(strings.ToLower(v.name), strings.ToLower(name)) })
	if i < 0 {
		return false
	}
	a.view, a.zoomed = a.views[i], false
	return true
}

func (a *app) moveFocus(by int) {
	v := a.view
	v.focus = v.panes[(slices.Index(v.panes, v.focus)+by+len(v.panes))%len(v.panes)]
}

// tabLabels name the views, as briefly as the width demands.
func (a *app) tabLabels() []string {
	labels := make([]string, len(a.views))
	width := a.width
	if n := len(a.debug.Breakpoints()); n > 0 {
		width -= len(strconv.Itoa(n)) + 2 // their count stays in sight
	}
	for _, form := range []struct {
		letters int
		gap     string
	}{{99, " "}, {8, " "}, {8, ""}, {5, ""}, {0, " "}, {0, ""}} {
		for i, v := range a.views {
			name, gap := v.name, " "
			if len(name) > form.letters {
				name = strings.Replace(name, "Connections", "Conns", 1)
			}
			if v != a.view {
				name, gap = name[:min(len(name), form.letters)], form.gap
			}
			labels[i] = " " + strings.TrimSpace(strconv.Itoa(i+1)+" "+name) + gap
		}
		if len(strings.Join(labels, "")) <= width {
			break
		}
	}
	return labels
}

func (a *app) tabs() string {
	var line string
	for i, label := range a.tabLabels() {
		if a.views[i] == a.view {
			line += a.theme.selected.bold().Render(label)
		} else {
			line += a.theme.accent.Render(label[:2]) + a.theme.dim.Render(label[2:])
		}
	}
	var notes []string
	if n := len(a.debug.Breakpoints()); n > 0 {
		notes = append(notes, a.theme.bad.Render("◆"+strconv.Itoa(n)))
	}
	if filter := a.debug.Filter(); filter != "" {
		notes = append(notes, a.theme.dim.Render("filter ")+inert(filter))
	}
	return spread(line, joinFitting(notes, "  ", a.width-cells(line)-1), a.width)
}

// commands are those that need the screen.
func (a *app) commands() []debugger.Command {
	var names []string
	for _, v := range a.views {
		names = append(names, strings.ToLower(v.name))
	}
	return []debugger.Command{
		{Name: "view", Args: "NAME", Summary: "bring up a view", Words: func() []string { return names }, Run: func(name string) (string, error) {
			if !a.open(name) {
				return "", fmt.Errorf("there is no view %q; there are %s", name, strings.Join(names, ", "))
			}
			return "", nil
		}},
		{Name: "help", Summary: "list the keys and commands", Run: func(string) (string, error) { a.help.open = true; return "", nil }},
		{Name: "quit", Summary: "leave, and end a live tap", Run: func(string) (string, error) { a.quitting = true; return "", nil }},
	}
}
