package pose

import (
	"math"

	"ticktap/model"
)

// Outline is the rectangle around what shows of a solid.
type Outline struct{ Low, High Pixel }

// ruler is a canvas that only measures: the rectangle around its lines, and their least distance from a pixel.
type ruler struct {
	Outline
	from     Pixel
	distance float64
}

func (r *ruler) Line(a, b Pixel, _ Ink) {
	r.Low = Pixel{min(r.Low.X, a.X, b.X), min(r.Low.Y, a.Y, b.Y)}
	r.High = Pixel{max(r.High.X, a.X, b.X), max(r.High.Y, a.Y, b.Y)}
	x, y, share := b.X-a.X, b.Y-a.Y, 0.0
	if a != b {
		share = max(0, min(1, ((r.from.X-a.X)*x+(r.from.Y-a.Y)*y)/(x*x+y*y)))
	}
	r.distance = min(r.distance, math.Hypot(a.X+share*x-r.from.X, a.Y+share*y-r.from.Y))
}

func (c *Camera) measure(s *model.Solid, from Pixel, width, height int) (r ruler, shows bool) {
	far := math.Inf(1)
	r = ruler{Outline{Low: Pixel{far, far}}, from, far}
	if !c.hides(s) {
		p := painter{newLens(*c, width, height), &r}
		p.solid(s, Other)
	}
	return r, r.distance < far
}

// Outline returns where a solid is in a picture, or false if none of it shows.
func (c Camera) Outline(s *model.Solid, width, height int) (Outline, bool) {
	r, shows := c.measure(s, Pixel{}, width, height)
	return r.Outline, shows
}

// Pick returns the entity that a pixel points at, or "": of those whose outline is within reach, the one with the nearest edge or middle.
func (s *Scene) Pick(c Camera, at Pixel, reach float64, width, height int) (id string) {
	best := math.Inf(1)
	for i := range s.Solids {
		r, shows := c.measure(&s.Solids[i], at, width, height)
		outside := max(r.Low.X-at.X, at.X-r.High.X, r.Low.Y-at.Y, at.Y-r.High.Y)
		fromMiddle := math.Hypot((r.Low.X+r.High.X)/2-at.X, (r.Low.Y+r.High.Y)/2-at.Y)
		// Where edges cross, the middle decides.
		if distance := min(r.distance+fromMiddle/8, fromMiddle); shows && outside <= reach && distance < best {
			best, id = distance, s.Solids[i].ID
		}
	}
	return id
}
