package tui

import (
	"fmt"
	"strconv"

	"ticktap/internal/app/debugger"
	"ticktap/model"
)

func entityView(t *theme, s *scene) *view {
	plots, details, sources := &plotsPane{theme: t, scene: s, axis: -1}, &detailsPane{theme: t, scene: s}, &sourcesPane{theme: t, scene: s}
	return &view{
		name: "Entity", panes: []pane{plots, details, sources},
		keys: keyGroup{"Entity view", []action{
			bind("x", "plot another axis", plots.nextAxis, "x").hint("x", "axis"),
			bind("p", "its packets", func() { s.showPackets(s.selected) }, "p").hint("p", "packets"),
		}},
		layout: func(width, height int) region {
			return across(rest(plots), down(rest(details), sized(clamp(height/3, 5, 15), sources)).taking(clamp(width*2/5, 36, 60)))
		},
	}
}

// plotsPane shows how the selected entity has moved.
type plotsPane struct {
	theme *theme
	scene *scene
	// axis is the one plotted where there is room for only one, or −1 for that with the most motion. shown is the last plotted.
	axis, shown int
}

func (p *plotsPane) keys() keyGroup {
	return keyGroup{"Plots", []action{
		bind("↑ k", "previous entity", func() { p.scene.move(-1) }, "up", "k"),
		bind("↓ j", "next entity", func() { p.scene.move(1) }, "down", "j").hint("↑↓", "entity"),
	}}
}

func (p *plotsPane) nextAxis() { p.axis = (p.shown + 1) % 3 }

func (p *plotsPane) positions(axis int, e *model.Entity) []curve {
	along := func(at model.Point) model.Measure { return model.Measure{Value: at.Vec[axis], Known: at.Known} }
	curves := []curve{
		{of: func(s *debugger.Sample) model.Measure { return along(s.Predicted) }, ink: inkPredicted},
		{of: func(s *debugger.Sample) model.Measure { return along(s.Drawn) }, ink: inkDrawn},
	}
	if e.Display != nil {
		curves = append(curves, curve{of: func(s *debugger.Sample) model.Measure { return along(s.Model) }, ink: inkSelected})
	}
	// A rider's own position is an offset, or stale.
	if e.Parent == "" {
		curves = append(curves, curve{func(s *debugger.Sample) model.Measure { return along(s.Wire) }, inkWire, '+'})
	}
	return curves
}

func (p *plotsPane) view(width, height int) panel {
	t, s := p.theme, p.scene
	e, _ := s.selection()
	tr := s.trace(s.selected)
	out := panel{title: "Last " + tr.span.String(), footer: t.legend()}
	if e.Display != nil {
		out.footer = t.accent.Render("⠒ model") + "  " + out.footer
	}
	out.footer = joinFitting([]string{out.footer, t.bad.Render("▒ starved")}, "  ", width-2)
	if s.selected == "" {
		out.lines = centre([]string{t.dim.Render("Nothing selected")}, width, height)
		return out
	}
	// Only the axes along which it moves get room.
	var axes []int
	most := -1.0
	for axis := range 3 {
		low, high := tr.extent(p.positions(axis, &e)...)
		if high-low > 0.01 {
			axes = append(axes, axis)
		}
		if high-low > most {
			most, p.shown = high-low, axis
		}
	}
	if p.axis >= 0 {
		p.shown = p.axis
	}
	if len(axes) == 0 || height < 30 || p.axis >= 0 {
		axes = []int{p.shown}
	}
	small := max((height-1)/8, 1)
	large := max((height-1-3*small)/len(axes), 1)
	for _, axis := range axes {
		out.lines = append(out.lines, t.plot(tr, "xyz"[axis:axis+1], width, large, false, p.positions(axis, &e)...)...)
	}
	for _, c := range []struct {
		name string
		curve
	}{
		{"speed", curve{of: func(s *debugger.Sample) model.Measure { return s.Speed }, ink: inkWire}},
		{"error", curve{of: func(s *debugger.Sample) model.Measure { return s.Error }, ink: inkPredicted}},
		{"depth", curve{of: func(s *debugger.Sample) model.Measure { return s.Depth }, ink: inkDrawn}},
	} {
		out.lines = append(out.lines, t.plot(tr, c.name, width, small, true, c.curve)...)
	}
	out.lines = append(out.lines, t.arrivals(tr, width))
	return out
}

// sourcesPane names the packet that last changed each of the selected entity's values.
type sourcesPane struct {
	theme *theme
	scene *scene
	list
}

type source struct {
	value  string
	packet int
}

func (p *sourcesPane) sources() (all []source) {
	e, _ := p.scene.selection()
	add := func(value string, packet int) {
		if packet > 0 {
			all = append(all, source{value, packet})
		}
	}
	add("position", e.LastPacket)
	add("parent", e.ParentPacket)
	if d := e.Display; d != nil {
		for _, s := range []source{
			{"translation", d.Packets.Translation}, {"scale", d.Packets.Scale}, {"left_rotation", d.Packets.LeftRotation},
			{"right_rotation", d.Packets.RightRotation}, {"start_interpolation", d.Packets.Delay}, {"interpolation_duration", d.Packets.Duration},
			{"teleport_duration", d.Packets.TeleportDuration}, {"billboard", d.Packets.Billboard}, {"width, height", d.Packets.Box},
			{"view_range", d.Packets.ViewRange}, {"content", d.Packets.Content},
		} {
			add(s.value, s.packet)
		}
	}
	add("spawn", e.SpawnPacket)
	return all
}

func (p *sourcesPane) keys() keyGroup {
	return keyGroup{"Set by", append(p.scrollKeys(), bind("enter", "go to the packet", func() {
		if all := p.sources(); p.cursor < len(all) {
			p.scene.run("seek packet " + strconv.Itoa(all[p.cursor].packet))
			p.scene.showPackets(p.scene.selected)
		}
	}, "enter").hint("enter", "go to it"))}
}

func (p *sourcesPane) view(width, height int) panel {
	all := p.sources()
	return panel{title: "Set by", lines: p.rows(p.theme, len(all), width, height, func(i int) string {
		return spread(all[i].value, fmt.Sprint("packet ", all[i].packet, " "), width-1)
	})}
}
