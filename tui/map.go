package tui

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"charm.land/lipgloss/v2"

	"ticktap/model"
	"ticktap/tui/internal/braille"
)

// The three positions differ in shape as well as colour.
const (
	wireMark      = "+"
	drawnMark     = "⠶"
	predictedMark = "◇"
)

// Later inks cover earlier ones.
const (
	inkGrid braille.Ink = iota + 1
	inkPredicted
	inkWire
	inkDrawn
	inkSelected
)

// mapPane shows the entities from above, with north up.
type mapPane struct {
	theme  *theme
	scene  *scene
	camera camera
	// axis runs down the map.
	axis int
}

func newMapPane(t *theme, s *scene) *mapPane { return &mapPane{theme: t, scene: s} }

func mapView(t *theme, s *scene) *view {
	p := newMapPane(t, s)
	return &view{name: "Map", panes: []pane{p}, keys: p.cameraKeys(), layout: func(int, int) region { return rest(p) }}
}

// cameraKeys work wherever the map is shown, with or without the focus.
func (p *mapPane) cameraKeys() keyGroup {
	return keyGroup{"Map", []action{
		bind("+", "zoom in", func() { p.camera.zoom(0.5) }, "+", "=").hint("+ -", "zoom"),
		bind("-", "zoom out", func() { p.camera.zoom(2) }, "-"),
		bind("f", "follow the selection", func() { p.camera.toggleFollow() }, "f").hint("f", "follow"),
		bind("a", "fit all", func() { p.camera = camera{} }, "a"),
	}}
}

func (p *mapPane) keys() keyGroup {
	const stride = 8 // dots
	pan := func(x, z float64) func() { return func() { p.camera.pan(x*stride, z*stride) } }
	return keyGroup{"Map pane", []action{
		bind("← h", "pan west", pan(-1, 0), "left", "h").hint("←↑↓→", "pan"),
		bind("→ l", "pan east", pan(1, 0), "right", "l"),
		bind("↑ k", "pan north", pan(0, -1), "up", "k"),
		bind("↓ j", "pan south", pan(0, 1), "down", "j"),
	}}
}

// place returns where an entity is best shown.
func place(e *model.Entity) model.Point {
	if e.Drawn.Known {
		return e.Drawn
	}
	return e.Wire
}

func (p *mapPane) aim(width, height int) {
	c := &p.camera
	if c.mode == fitting || c.scale == 0 {
		var b bounds
		for i := range p.scene.entities {
			if at := place(&p.scene.entities[i]); at.Known {
				b.add(at.Vec[0], at.Vec[p.axis])
			}
		}
		c.fit(b, float64(width*braille.DotsWide), float64(height*braille.DotsHigh))
	}
	if e, found := p.scene.selection(); found && c.mode == following {
		if at := place(&e); at.Known {
			c.x, c.z = at.Vec[0], at.Vec[p.axis]
		}
	}
}

func (p *mapPane) view(width, height int) panel {
	t, c := p.theme, &p.camera
	rows := max(height-1, 1) // the last row is the scale
	p.axis = p.scene.mapAxis()
	p.aim(width, rows)
	out := panel{title: "Map", footer: t.wire.Render(wireMark+" wire") + "  " +
		t.drawn.Render(drawnMark+" drawn") + "  " + t.predicted.Render(predictedMark+" predicted")}
	if c.scale == 0 {
		out.lines = centre([]string{t.dim.Render("No positions yet")}, width, height)
		return out
	}
	out.note = fmt.Sprintf("%s · x %s %c %s", c.mode, number(c.x, 0, 9), "xyz"[p.axis], number(c.z, 0, 9))

	d := drawing{braille.New(width, rows), c, width * braille.DotsWide / 2, rows * braille.DotsHigh / 2, p.axis}
	spacing := roundLength(c.scale * 12)
	d.grid(spacing)
	for i := range p.scene.entities {
		d.entity(&p.scene.entities[i], i == p.scene.row)
	}
	styles := [...]*lipgloss.Style{inkGrid: &t.faint, inkPredicted: &t.predicted,
		inkWire: &t.wire, inkDrawn: &t.drawn, inkSelected: &t.accent}
	out.lines = d.Lines(func(ink braille.Ink, run string) string {
		if ink == 0 {
			return run
		}
		return styles[ink].Render(run)
	})
	bar := strings.Repeat("─", max(int(math.Round(spacing/c.scale/braille.DotsWide))-1, 0))
	scale := fmt.Sprintf(" ├%s┤ %.6g %s", bar, spacing, inert(cmp.Or(p.scene.status.Unit, "units")))
	if spacing == 1 {
		scale = strings.TrimSuffix(scale, "s")
	}
	compass := "N↑ "
	if p.scene.isStream() {
		compass = fmt.Sprintf("x→ %c↓ ", "xyz"[p.axis])
	}
	out.lines = append(out.lines, t.dim.Render(spread(scale, compass, width)))
	return out
}

// drawing is a canvas seen through a camera, whose centre is at midX, midY.
type drawing struct {
	*braille.Canvas
	camera           *camera
	midX, midY, axis int
}

func (d drawing) dot(x, z float64) (int, int) {
	dx, dy := d.camera.offset(x, z)
	return d.midX + dx, d.midY + dy
}

// grid marks round coordinates, so that motion shows while the camera follows.
func (d drawing) grid(spacing float64) {
	c := d.camera
	across, down := int(float64(d.midX)*c.scale/spacing)+1, int(float64(d.midY)*c.scale/spacing)+1
	for i := -across; i <= across; i++ {
		for j := -down; j <= down; j++ {
			x, y := d.dot((math.Round(c.x/spacing)+float64(i))*spacing, (math.Round(c.z/spacing)+float64(j))*spacing)
			d.Glyph(x, y, '·', inkGrid)
		}
	}
}

func (d drawing) entity(e *model.Entity, selected bool) {
	mark := func(at model.Point, glyph string, ink braille.Ink) {
		if at.Known {
			x, y := d.dot(at.Vec[0], at.Vec[d.axis])
			d.Glyph(x, y, []rune(glyph)[0], ink)
		}
	}
	mark(e.Predicted, predictedMark, inkPredicted)
	// A rider's own position is often stale, and would litter the place where it mounted.
	if e.Parent == "" || selected || !e.Drawn.Known {
		mark(e.Wire, wireMark, inkWire)
	}

	at := place(e)
	if !at.Known {
		return
	}
	x, y := d.dot(at.Vec[0], at.Vec[d.axis])
	ink := inkDrawn
	if selected {
		ink = inkSelected
		d.bracket(x, y, e.Wire, e.Predicted)
	}
	if e.Drawn.Known {
		// The square keeps to one cell, so that it never hides a neighbouring mark.
		x, y = x&^1, y&^3+min(y&3, 2)
		for i := range 4 {
			d.Dot(x+i%2, y+i/2, ink)
		}
	}
}

// bracket encloses a dot, and the other marks that share its row, so as to hide none of them.
func (d drawing) bracket(x, y int, others ...model.Point) {
	left, right := x, x
	for _, at := range others {
		if ox, oy := d.dot(at.Vec[0], at.Vec[d.axis]); at.Known && oy/braille.DotsHigh == y/braille.DotsHigh {
			left, right = min(left, ox), max(right, ox)
		}
	}
	d.Glyph(left-braille.DotsWide, y, '[', inkSelected)
	d.Glyph(right+braille.DotsWide, y, ']', inkSelected)
}
