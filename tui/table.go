package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ticktap/model"
)

// tablePane lists the entities. Only the rows on screen are formatted.
type tablePane struct {
	theme       *theme
	scene       *scene
	top, height int
	// heads and lines are indices into the scene's folds. lines has the parts of open rigs too.
	heads, lines []int
	// markerAt is the column of the rigs' markers.
	markerAt int
}

// A tableRow is an entity, or a closed rig as one.
type tableRow struct {
	model.Entity
	fault *model.Finding
	// stem goes before its type, and name stands for its label.
	stem, name string
}

type column struct {
	name  string
	width int
	// rank orders the columns by need: the lowest are the last to be dropped.
	rank int
	// grow is the most that the column takes of any spare width.
	grow  int
	right bool
	style pen
	text  func(*tableRow) string
}

func (p *tablePane) keys() keyGroup {
	return keyGroup{"Entities", slices.Concat(scrollKeys(p.height, p.move), p.scene.rigKeys(),
		[]action{bind("s", "sort by something else", p.nextOrdering, "s").hint("s", "sort")})}
}

func (p *tablePane) nextOrdering() {
	p.scene.ordering, p.scene.typedOrder = (p.scene.ordering+1)%len(orderings), nil
}

// arrange fills the lines, and returns the selected one, or −1.
func (p *tablePane) arrange() int {
	f := p.scene.rigs()
	p.heads, p.lines = p.scene.topRows(p.heads[:0]), p.lines[:0]
	for _, head := range p.heads {
		if p.lines = append(p.lines, head); f.Size(head) > 1 && f.isOpen(head) {
			p.lines = append(p.lines, f.listed(head)...)
		}
	}
	return slices.Index(p.lines, f.selected)
}

func (p *tablePane) move(rows int) {
	if at := p.arrange(); len(p.lines) > 0 {
		p.scene.choose(p.scene.folds.all[p.lines[clamp(at+rows, 0, len(p.lines)-1)]].ID)
	}
}

func (p *tablePane) click(x, y int) {
	if p.arrange(); y == 0 {
		p.nextOrdering()
	} else if line := p.top + y - 1; line < len(p.lines) {
		p.scene.pick(p.scene.folds.all[p.lines[line]].ID, x == p.markerAt || x == p.markerAt+1)
	}
}

func (p *tablePane) rowOf(i int) *tableRow {
	s, f := p.scene, &p.scene.folds
	r := &tableRow{Entity: f.all[i], fault: s.faults[f.all[i].ID], stem: f.marker(i), name: label(&f.all[i])}
	if head := f.Head(i); head != i {
		if parts := f.listed(head); parts[len(parts)-1] == i {
			r.stem = "└ "
		} else {
			r.stem = "├ "
		}
	} else if f.folded(i) {
		r.Entity, r.fault = s.whole(i)
		r.name = strings.TrimSuffix(f.count(i)+" · "+r.name, " · ")
	}
	return r
}

func (p *tablePane) columns(width int) []column {
	const axis = 8 // "-999.99" and a space; larger numbers give up decimals
	t := p.theme
	position := func(name string, rank int, style pen, of func(*model.Entity) model.Point) column {
		return column{name, 3 * axis, rank, 0, true, style, func(e *tableRow) string { return point(of(&e.Entity), 2, axis) }}
	}
	idWidth := 2
	for i := range p.scene.entities {
		idWidth = clamp(len(p.scene.entities[i].ID), idWidth, 11)
	}
	p.markerAt = idWidth + 2
	all := []column{
		{"ID", idWidth, 0, 0, true, t.dim, func(e *tableRow) string { return inert(e.ID) }},
		{"TYPE", 10, 1, 10, false, t.plain, func(e *tableRow) string { return e.stem + inert(e.Type) }},
		{"LABEL", 10, 3, 40, false, t.bold, func(e *tableRow) string { return e.name }},
		{"FINDING", 14, 2, 12, false, t.warning, func(e *tableRow) string { return ruleName(e.fault) }},
		{"STATE", 12, 4, 0, false, t.plain, func(e *tableRow) string { return string(e.State) }},
		position("WIRE X Y Z", 7, t.wire, func(e *model.Entity) model.Point { return e.Wire }),
		position("DRAWN X Y Z", 6, t.drawn, func(e *model.Entity) model.Point { return e.Drawn }),
		position("PREDICTED X Y Z", 8, t.predicted, func(e *model.Entity) model.Point { return e.Predicted }),
		{"ERROR", 6, 5, 0, true, t.plain, func(e *tableRow) string { return measure(e.Error, 3, "") }},
	}
	if o := p.scene.order(); o.column != "" {
		all = append(all, column{o.column, 7, 1, 0, true, t.plain, func(e *tableRow) string { return o.format(o.number(p.scene, &e.Entity)) }})
		all[slices.IndexFunc(all, func(c column) bool { return c.name == "FINDING" })].rank = 4 // a number means little without its label
	}
	if len(p.scene.faults) == 0 {
		all = slices.DeleteFunc(all, func(c column) bool { return c.name == "FINDING" })
	}
	// The parts of a rig have one type, and only their labels tell them apart.
	if len(p.lines) > len(p.heads) {
		all[1].rank, all[2].rank, all[2].width = 4, 1, 20
	}
	spare := width - 1
	for _, c := range all {
		spare -= c.width + 1
	}
	for spare < 0 && len(all) > 2 {
		last := slices.MaxFunc(all, func(a, b column) int { return a.rank - b.rank })
		i := slices.IndexFunc(all, func(c column) bool { return c.rank == last.rank })
		spare += all[i].width + 1
		all = slices.Delete(all, i, i+1)
	}
	if all[1].name == "LABEL" {
		all[1].text = func(e *tableRow) string { return e.stem + cmp.Or(e.name, inert(e.Type)) }
	}
	for i := range all {
		extra := clamp(spare, 0, all[i].grow)
		if all[i].name == "TYPE" || all[i].name == "LABEL" {
			extra = min(extra, (spare+1)/2) // the columns after it share it
		}
		all[i].width += extra
		spare -= extra
	}
	return all
}

func ruleName(f *model.Finding) string {
	if f != nil {
		return f.Rule.Name
	}
	return ""
}

func label(e *model.Entity) string {
	if e.Local {
		return strings.TrimSpace(inert(e.Label) + " (you)")
	}
	return inert(e.Label)
}

func (c *column) cell(text string) string {
	if c.right {
		return fitRight(text, c.width) + " "
	}
	return fit(text, c.width) + " "
}

func (p *tablePane) view(width, height int) panel {
	t, s := p.theme, p.scene
	out := panel{title: "Entities", note: fmt.Sprint(s.total)}
	empty := "No entities yet"
	if s.narrowing != "" {
		out.note = fmt.Sprintf("%d of %d", len(s.entities), s.total)
		out.footer = inert(s.narrowing) + t.dim.Render("  esc clears")
		empty = "Nothing matches"
	}
	out.note = s.order().name + " · " + out.note
	if len(s.entities) == 0 {
		out.lines = centre([]string{t.dim.Render(empty)}, width, height)
		return out
	}

	cursor := p.arrange()
	columns := p.columns(width)
	heading := " "
	for _, c := range columns {
		heading += c.cell(c.name)
	}
	out.lines = []string{t.dim.bold().Render(heading)}
	p.height = height - 1
	p.top = window(p.top, cursor, p.height, len(p.lines))
	for i := p.top; i < min(p.top+p.height, len(p.lines)); i++ {
		out.lines = append(out.lines, p.row(p.rowOf(p.lines[i]), columns, i == cursor, width))
	}
	return out
}

func (p *tablePane) row(e *tableRow, columns []column, selected bool, width int) string {
	var line strings.Builder
	for i := range columns {
		c := &columns[i]
		text := c.cell(c.text(e))
		switch {
		case selected:
		case c.name == "STATE":
			text = p.theme.state(e.State).Render(text)
		default:
			text = c.style.Render(text)
		}
		line.WriteString(text)
	}
	if selected {
		return p.theme.selected.Render(fit("›"+line.String(), width))
	}
	return " " + line.String()
}
