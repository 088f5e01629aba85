package tui

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"ticktap/model"
	"ticktap/tui/internal/braille"
)

// namedUpTo is how many entities a map can name without the names hiding it.
const namedUpTo = 40

// headingsUpTo is the same for their headings.
const headingsUpTo = 200

func mapView(t *theme, s *scene) *view {
	p := &mapPane{theme: t, scene: s, named: true}
	return &view{name: "Map", panes: []pane{p}, keys: p.cameraKeys(), layout: withDetails(t, s, p)}
}

// withDetails is the layout of a picture, which has the entities and the selected one's details beside it on a wide screen.
func withDetails(t *theme, s *scene, p pane) func(width, height int) region {
	table, details := &tablePane{theme: t, scene: s}, &detailsPane{theme: t, scene: s}
	return func(width, height int) region {
		if width < wideWidth {
			return rest(p)
		}
		return across(rest(p), down(rest(table), sized(min(height/2, 18), details)).taking(54))
	}
}

// mapPane shows the entities from above, with north up, or from a side.
type mapPane struct {
	theme  *theme
	scene  *scene
	camera camera
	// side counts the turns from the view from above.
	side  int
	named bool
	// last is the drawing on screen, for clicks.
	last drawing
}

// cameraKeys work wherever the map is shown, with or without the focus.
func (p *mapPane) cameraKeys() keyGroup {
	return keyGroup{"Map", []action{
		bind("+", "zoom in", func() { p.wheel(-1) }, "+", "=").hint("+ -", "zoom"),
		bind("-", "zoom out", func() { p.wheel(1) }, "-"),
		bind("f", "follow the selection", p.camera.toggleFollow, "f").hint("f", "follow"),
		bind("v", "from above or a side", func() { p.side, p.camera = (p.side+1)%3, camera{} }, "v").hint("v", "side"),
		bind("a", "fit all", func() { p.camera = camera{} }, "a"),
		bind("J", "next entity", func() { p.scene.move(1) }, "J"),
		bind("K", "previous entity", func() { p.scene.move(-1) }, "K"),
	}}
}

func (p *mapPane) keys() keyGroup {
	const stride = 8 // dots
	pan := func(x, z float64) func() { return func() { p.camera.pan(x*stride, z*stride) } }
	return keyGroup{"Map, with the focus", []action{
		bind("← h", "pan left", pan(-1, 0), "left", "h").hint("←↑↓→", "pan"),
		bind("→ l", "pan right", pan(1, 0), "right", "l"),
		bind("↑ k", "pan up", pan(0, -1), "up", "k"),
		bind("↓ j", "pan down", pan(0, 1), "down", "j"),
	}}
}

func (p *mapPane) wheel(notches int) { p.camera.zoom(math.Pow(2, float64(notches))) }

// click selects the nearest entity.
func (p *mapPane) click(column, row int) {
	nearest := math.Inf(1)
	for i := range p.scene.entities {
		e := &p.scene.entities[i]
		if at := p.scene.place(e); at.Known && p.last.Canvas != nil {
			x, y := p.last.dot(at)
			if d := math.Hypot(float64(x-column*braille.DotsWide), float64(y-row*braille.DotsHigh-2)); d < nearest {
				nearest = d
				p.scene.debug.Select(e.ID)
			}
		}
	}
}

// plane returns the axes to show. A flat game, whose every z is 0, has only x and y.
func (p *mapPane) plane() plane {
	if p.scene.kind().ZUp {
		return [...]plane{{0, 1, false}, {0, 2, true}, {1, 2, true}}[p.side]
	}
	if p.side == 0 && p.scene.flat() {
		return plane{0, 1, false}
	}
	return [...]plane{{0, 2, false}, {0, 1, true}, {2, 1, true}}[p.side]
}

func (p *mapPane) aim(on plane, width, height int) {
	c, s := &p.camera, p.scene
	if c.mode == fitting || c.scale == 0 {
		var b bounds
		for i := range s.entities {
			if at := s.place(&s.entities[i]); at.Known {
				b.add(on.of(at))
			}
			if at := s.entities[i].Seen; at.Known {
				b.add(on.of(at))
			}
		}
		if s.kind().Logged { // corrections are all that it has to show
			for _, k := range s.recentCorrections() {
				if k.From.Known && k.To.Known {
					b.add(on.of(k.From))
					b.add(on.of(k.To))
				}
			}
		}
		c.fit(b, float64(width*braille.DotsWide), float64(height*braille.DotsHigh))
	}
	if e, found := s.selection(); found && c.mode == following && s.place(&e).Known {
		c.x, c.z = on.of(s.place(&e))
	}
}

func (p *mapPane) view(width, height int) panel {
	t, s, c, on := p.theme, p.scene, &p.camera, p.plane()
	rows := max(height-1, 1) // the last row is the scale
	p.aim(on, width, rows)
	out := panel{title: "Map", footer: joinFitting([]string{t.legend() + s.seenLegend(t), t.bad.Render(string(correctedMark) + " corrected"), t.trail.Render("⠒ trail"), t.predicted.Render(string(modelMark) + " model")}, "  ", width-2)}
	if c.scale == 0 {
		out.lines = centre([]string{t.dim.Render("No positions yet")}, width, height)
		return out
	}
	second, arrow := c.z, '↓'
	if on.upright {
		second, arrow = -c.z, '↑'
	}
	out.note = fmt.Sprintf("%s · %c %s %c %s", c.mode, "xyz"[on.across], number(c.x, 0, 9), "xyz"[on.down], number(second, 0, 9))

	d := drawing{braille.New(width, rows), s, c, on, width * braille.DotsWide / 2, rows * braille.DotsHigh / 2}
	spacing := roundLength(c.scale * 12)
	p.draw(d, spacing)
	p.last, out.lines = d, d.Lines(t.paint)

	bar := strings.Repeat("─", max(int(math.Round(spacing/c.scale/braille.DotsWide))-1, 0))
	scale := fmt.Sprintf(" ├%s┤ %s", bar, s.length(spacing))
	compass := fmt.Sprintf("%c→ %c%c ", "xyz"[on.across], "xyz"[on.down], arrow)
	if s.kind().HasNorth && p.side == 0 {
		compass = "N↑ "
	}
	if recent := s.recentCorrections(); s.kind().Logged && len(recent) > 0 {
		k := recent[len(recent)-1]
		scale = joinFitting([]string{scale, "corrected by " + measure(k.Distance, 3, " cm"), "replay depth " + measure(k.Depth, 0, ""), "base " + cmp.Or(inert(k.Base), "none")}, " · ", width-cells(compass)-1)
	}
	out.lines = append(out.lines, t.dim.Render(spread(scale, compass, width)))
	return out
}

// length gives a distance in the world's unit.
func (s *scene) length(v float64) string {
	unit := inert(cmp.Or(s.status.Unit, "units"))
	if v == 1 {
		unit = strings.TrimSuffix(unit, "s")
	}
	return fmt.Sprintf("%.6g %s", v, unit)
}

// headings draws a short line the way that each entity faces, in games that send a rotation.
func (d *drawing) headings() {
	const length = 7 // dots: enough to clear the selection's brackets
	s := d.scene
	flat := s.flat()
	for i := range s.entities {
		e := &s.entities[i]
		if e.Rot != nil && e.Drawn.Known && (len(s.entities) <= headingsUpTo || e.ID == s.selected) {
			d.line(e.Drawn, model.At(e.Drawn.Add(facingOf(*e.Rot, flat).Mul(length*d.camera.scale))), 1, inkTie)
		}
	}
}

func (p *mapPane) draw(d drawing, spacing float64) {
	s := p.scene
	moments, _ := s.history()
	d.grid(spacing)
	d.trails(moments)
	d.corrections()
	d.headings()
	for i := range s.entities {
		d.entity(&s.entities[i], s.entities[i].ID == s.selected)
	}
	// The first rows of the table are the ones that matter most.
	for _, i := range s.rows[:min(len(s.rows), namedUpTo)] {
		switch e := &s.entities[i]; {
		case s.faults[e.ID] != nil:
			d.name(e, inkFault)
		case p.named && (len(s.rows) <= namedUpTo || e.ID == s.selected):
			d.name(e, inkTie)
		}
	}
}
