package pose

import (
	"ticktap/model"
	"ticktap/model/event"
)

// leastSide is the fewest pixels across a box whose size is only assumed, so that it shows in any unit.
const leastSide = 4

// painter draws shapes of the world through a lens.
type painter struct {
	lens
	canvas Canvas
}

func (p *painter) line(a, b event.Vec, ink Ink) {
	if from, to, ok := p.clip(p.see(a), p.see(b)); ok {
		p.canvas.Line(from, to, ink)
	}
}

func (p *painter) solid(s *model.Solid, ink Ink) {
	box := s.Box
	if s.SizeAssumed {
		box = p.enlarged(s)
	}
	p.box(&box, ink)
	if s.Heading != (event.Vec{}) {
		centre := box.Centre()
		p.line(centre, centre.Add(s.Heading.Mul(box.Edges[2].Len())), ink)
	}
}

func (p *painter) enlarged(s *model.Solid) model.Box {
	box, least := s.Box, leastSide*p.see(s.Origin).z/p.focal
	side := box.Edges[0].Len()
	switch {
	case side >= least:
		return box
	case side == 0:
		return model.Upright(s.Origin, least, least)
	}
	box.Corner = s.Origin.Add(box.Corner.Sub(s.Origin).Mul(least / side))
	for i, edge := range box.Edges {
		box.Edges[i] = edge.Mul(least / side)
	}
	return box
}

func (p *painter) box(b *model.Box, ink Ink) {
	var corners [8]seen
	corners[0] = p.see(b.Corner)
	for axis, edge := range b.Edges {
		way := p.turn(edge)
		for i := range 1 << axis {
			corners[i+1<<axis] = corners[i].plus(way, 1)
		}
	}
	all, some := ^uint8(0), uint8(0)
	for _, corner := range corners {
		planes := p.outside(corner)
		all, some = all&planes, some|planes
	}
	if all != 0 {
		return
	}
	var pixels [8]Pixel
	for i := range corners {
		pixels[i] = p.pixel(corners[i])
	}
	for _, edge := range edges {
		from, to, ok := pixels[edge[0]], pixels[edge[1]], true
		if some != 0 {
			from, to, ok = p.clip(corners[edge[0]], corners[edge[1]])
		}
		if ok {
			p.canvas.Line(from, to, ink)
		}
	}
}

// edges joins the corners whose indices differ in one bit.
var edges = [12][2]int{{0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3}, {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7}}

// axes draws a solid's own x, y and z from its origin, at one length.
func (p *painter) axes(s *model.Solid) {
	const share = 0.75 // of its longest edge
	e := s.Box.Edges
	length := share * max(e[0].Len(), e[1].Len(), e[2].Len())
	if e[2] == (event.Vec{}) { // text is flat
		e[2] = e[0].Cross(e[1])
	}
	for axis, edge := range e {
		if size := edge.Len(); size > 0 {
			p.line(s.Origin, s.Origin.Add(edge.Mul(length/size)), AxisX+Ink(axis))
		}
	}
}
