package tui

import (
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
	text  func(*model.Entity) string
}

func (p *tablePane) keys() keyGroup {
	s := p.scene
	return keyGroup{"Entities", append(scrollKeys(p.height, s.move),
		bind("enter", "plot the entity", func() { s.open("entity") }, "enter").hint("enter", "plot"),
		bind("p", "its packets", func() { s.showPackets(s.selected) }, "p"),
		bind("s", "sort by something else", func() { s.ordering = (s.ordering + 1) % len(orderings) }, "s").hint("s", "sort"))}
}

func (p *tablePane) click(_, y int) {
	if y == 0 {
		p.scene.ordering = (p.scene.ordering + 1) % len(orderings)
	} else {
		p.scene.move(p.top + y - 1 - p.scene.row)
	}
}

func (p *tablePane) columns(width int) []column {
	const axis = 8 // "-999.99" and a space; larger numbers give up decimals
	t := p.theme
	position := func(name string, rank int, style pen, of func(*model.Entity) model.Point) column {
		return column{name, 3 * axis, rank, 0, true, style, func(e *model.Entity) string { return point(of(e), 2, axis) }}
	}
	idWidth := 2
	for i := range p.scene.entities {
		idWidth = clamp(len(p.scene.entities[i].ID), idWidth, 11)
	}
	all := []column{
		{"ID", idWidth, 0, 0, true, t.dim, func(e *model.Entity) string { return inert(e.ID) }},
		{"TYPE", 10, 1, 10, false, t.plain, func(e *model.Entity) string { return inert(e.Type) }},
		{"LABEL", 10, 3, 40, false, t.bold, label},
		{"FINDING", 14, 2, 12, false, t.warning, p.fault},
		{"STATE", 12, 4, 0, false, t.plain, func(e *model.Entity) string { return string(e.State) }},
		position("WIRE X Y Z", 7, t.wire, func(e *model.Entity) model.Point { return e.Wire }),
		position("DRAWN X Y Z", 6, t.drawn, func(e *model.Entity) model.Point { return e.Drawn }),
		position("PREDICTED X Y Z", 8, t.predicted, func(e *model.Entity) model.Point { return e.Predicted }),
		{"ERROR", 6, 5, 0, true, t.plain, func(e *model.Entity) string { return measure(e.Error, 3, "") }},
	}
	if o := orderings[p.scene.ordering]; o.column != "" {
		all = append(all, column{o.column, 7, 1, 0, true, t.plain, func(e *model.Entity) string { return number(o.number(p.scene, e), o.decimals, 7) }})
	}
	if len(p.scene.faults) == 0 {
		all = slices.DeleteFunc(all, func(c column) bool { return c.name == "FINDING" })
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

func (p *tablePane) fault(e *model.Entity) string {
	if f := p.scene.faults[e.ID]; f != nil {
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
	out.note = orderings[s.ordering].name + " · " + out.note
	if len(s.entities) == 0 {
		out.lines = centre([]string{t.dim.Render(empty)}, width, height)
		return out
	}

	columns := p.columns(width)
	heading := " "
	for _, c := range columns {
		heading += c.cell(c.name)
	}
	out.lines = []string{t.dim.bold().Render(heading)}
	p.height = height - 1
	p.top = window(p.top, s.row, p.height, len(s.entities))
	for i := p.top; i < min(p.top+p.height, len(s.entities)); i++ {
		out.lines = append(out.lines, p.row(&s.entities[s.rows[i]], columns, i == s.row, width))
	}
	return out
}

func (p *tablePane) row(e *model.Entity, columns []column, selected bool, width int) string {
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
