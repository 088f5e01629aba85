// Package pose draws a world's entities as wireframe boxes. The screen's pose view and the film of a finding both show it.
package pose

import (
	"math"

	"ticktap/model"
	"ticktap/model/event"
)

// Ink says what a line stands for. Where lines meet, the greater should win.
type Ink uint8

// The inks.
const (
	Ground Ink = iota + 1
	Hidden
	Other
	// Blend is for where the selected entity comes from and goes to.
	Blend
	Part
	Local
	Trail
	Note
	Fault
	Selected
	AxisX
	AxisY
	AxisZ
)

// Pixel is a place in a picture, from its top left. Pixels are square.
type Pixel struct{ X, Y float64 }

// Canvas is what a scene is drawn on. Both ends of a line are always inside it.
type Canvas interface {
	Line(from, to Pixel, ink Ink)
}

// Scene is what there is to draw at one moment. Its zero value is empty, and it can be taken again and again.
type Scene struct {
	Solids []model.Solid
	// Inks replaces the ink of some entities, by id, such as those of a finding.
	Inks map[string]Ink
	// Trail is where the selected entity has been.
	Trail []event.Vec

	// selected is 1 more than an index of Solids, or 0.
	selected int
	blend    []model.Box
}

// Take reads a world as it is drawn now. selected may be empty.
func (s *Scene) Take(stage model.Stage, selected string) {
	s.Solids, s.selected, s.blend = stage.Solids(s.Solids[:0]), 0, s.blend[:0]
	for i := range s.Solids {
		if s.Solids[i].ID == selected {
			s.selected = i + 1
		}
	}
	if from, to, ok := stage.Blend(selected); ok {
		s.blend = append(s.blend, from, to)
	}
}

// Selected returns the selected entity, or nil if it isn't drawn.
func (s *Scene) Selected() *model.Solid {
	if s.selected == 0 {
		return nil
	}
	return &s.Solids[s.selected-1]
}

// Draw draws the scene on a canvas of a size, in order of ink as far as that is cheap.
func (s *Scene) Draw(canvas Canvas, c Camera, width, height int) {
	p := painter{newLens(c, width, height), canvas}
	for i := range s.blend {
		p.box(&s.blend[i], Blend)
	}
	selected := s.Selected()
	for i := range s.Solids {
		if solid := &s.Solids[i]; solid != selected && !c.hides(solid) {
			p.solid(solid, s.inkOf(solid))
		}
	}
	for i := 1; i < len(s.Trail); i++ {
		p.line(s.Trail[i-1], s.Trail[i], Trail)
	}
	if selected != nil && !c.hides(selected) {
		ink, marked := s.Inks[selected.ID]
		if !marked {
			ink = Selected
		}
		p.solid(selected, ink)
		p.axes(selected)
	}
}

// hides reports whether a solid is left out because the player wouldn't see it.
func (c *Camera) hides(s *model.Solid) bool { return c.Inside && (s.Local || s.Hidden) }

func (s *Scene) inkOf(solid *model.Solid) Ink {
	switch ink, marked := s.Inks[solid.ID]; {
	case marked:
		return ink
	case solid.Hidden:
		return Hidden
	case solid.Local:
		return Local
	case solid.Display:
		return Part
	}
	return Other
}

// Locate returns where a point of the world is in a picture, or false if it is out of view.
func (c Camera) Locate(point event.Vec, width, height int) (Pixel, bool) {
	l := newLens(c, width, height)
	p := l.see(point)
	return l.pixel(p), l.outside(p) == 0
}

// DrawGround draws a level grid under an orbit's target, at the height y. It returns the side of a square, which is a power of 2.
func (o *Orbit) DrawGround(canvas Canvas, y float64, width, height int) (side float64) {
	const squares = 4 // to each side of the target
	p := painter{newLens(o.Camera(), width, height), canvas}
	side = math.Exp2(math.Round(math.Log2(o.Distance / (3 * squares))))
	x, z, reach := math.Round(o.Target[0]/side)*side, math.Round(o.Target[2]/side)*side, squares*side
	for i := -squares; i <= squares; i++ {
		at := float64(i) * side
		p.line(event.Vec{x + at, y, z - reach}, event.Vec{x + at, y, z + reach}, Ground)
		p.line(event.Vec{x - reach, y, z + at}, event.Vec{x + reach, y, z + at}, Ground)
	}
	return side
}
