package pose

import (
	"cmp"
	"math"
	"slices"

	"ticktap/model"
)

// fewMarked is how many entities with an ink of their own can show through the others without blotting them out.
const fewMarked = 8

// DrawOpaque is Draw with displays that hide the displays behind them, so that a rig of many parts has a shape.
// Boxes go by the distance of their middles. The selected entity, and a few with an ink of their own, show through.
func (s *Scene) DrawOpaque(canvas Canvas, c Camera, width, height int) {
	type ranked struct {
		solid    *model.Solid
		distance float64
	}
	rest, opaque, selected := *s, make([]ranked, 0, len(s.Solids)), s.Selected()
	rest.Solids = nil
	for i := range s.Solids {
		solid := &s.Solids[i]
		_, marked := s.Inks[solid.ID]
		showsThrough := solid == selected || marked && len(s.Inks) <= fewMarked
		if solid.Display && !solid.Hidden && !showsThrough {
			opaque = append(opaque, ranked{solid, solid.Box.Centre().Sub(c.At).LenSqr()})
		} else if rest.Solids = append(rest.Solids, *solid); solid == selected {
			rest.selected = len(rest.Solids)
		}
	}
	slices.SortFunc(opaque, func(a, b ranked) int { return cmp.Compare(a.distance, b.distance) })
	m := newMask(canvas, width, height)
	p := painter{newLens(c, width, height), m}
	for _, r := range opaque {
		m.box(&p, &r.solid.Box, s.inkOf(r.solid))
	}
	rest.Draw(canvas, c, width, height)
}

// mask is a canvas that passes on the parts of lines that no earlier box covers.
type mask struct {
	canvas Canvas
	// covered has a bit for each pixel, in rows of so many words.
	covered []uint64
	words   int
	// spans has the first and last pixel that the present box has in each row.
	spans [][2]int
}

func newMask(canvas Canvas, width, height int) *mask {
	words := width/64 + 1
	return &mask{canvas, make([]uint64, words*(height+1)), words, make([][2]int, height+1)}
}

// box draws the edges that face the camera, and covers what they enclose.
func (m *mask) box(p *painter, b *model.Box, ink Ink) {
	var corners [8]seen
	corners[0] = p.see(b.Corner)
	var facing [3][2]bool // for each axis, the faces at its start and end
	for axis, edge := range b.Edges {
		way := p.turn(edge)
		for i := range 1 << axis {
			corners[i+1<<axis] = corners[i].plus(way, 1)
		}
		normal := b.Edges[(axis+1)%3].Cross(b.Edges[(axis+2)%3])
		along := p.at.Sub(b.Corner).Dot(normal) / edge.Dot(normal)
		facing[axis] = [2]bool{along < 0, along > 1}
	}
	// A box that reaches behind the camera, or shows it no face, is only a wire.
	if facing == [3][2]bool{} || slices.ContainsFunc(corners[:], func(c seen) bool { return !(c.z >= p.near) }) {
		p.box(b, ink)
		return
	}
	var pixels [8]Pixel
	left, right, top, bottom := math.MaxInt, 0, math.MaxInt, 0
	all, some := ^uint8(0), uint8(0)
	for i, corner := range corners {
		planes := p.outside(corner)
		pixels[i], all, some = p.pixel(corner), all&planes, some|planes
		x, y := int(pixels[i].X+0.5), int(pixels[i].Y+0.5)
		left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
	}
	if all != 0 || m.covers(left, right, top, bottom) {
		return
	}
	for y := top; y <= bottom; y++ {
		m.spans[y] = [2]int{right, left}
	}
	for i, edge := range edges {
		u, v := (i/4+1)%3, (i/4+2)%3
		from, to, shows := pixels[edge[0]], pixels[edge[1]], facing[u][edge[0]>>u&1] || facing[v][edge[0]>>v&1]
		if shows && some != 0 {
			from, to, shows = p.clip(corners[edge[0]], corners[edge[1]])
			m.widen(p, corners[edge[0]], corners[edge[1]], top, bottom)
		}
		if shows {
			m.Line(from, to, ink)
		}
	}
	for y := top; y <= bottom; y++ {
		for word := m.spans[y][0] / 64; word <= m.spans[y][1]/64; word++ {
			m.covered[y*m.words+word] |= bitsOf(word, m.spans[y][0], m.spans[y][1])
		}
	}
}

// widen takes an edge into the spans, even where it runs beside the picture.
func (m *mask) widen(p *painter, a, b seen, top, bottom int) {
	ax, ay, bx, by := a.x/a.z, a.y/a.z+p.halfHeight, b.x/b.z, b.y/b.z+p.halfHeight
	for y := top; y <= bottom; y++ {
		if share := (float64(y) - ay) / (by - ay); share >= 0 && share <= 1 {
			x := int(p.pixel(seen{ax + (bx-ax)*share, 0, 1}).X + 0.5)
			m.spans[y] = [2]int{min(m.spans[y][0], x), max(m.spans[y][1], x)}
		}
	}
}

func (m *mask) covers(left, right, top, bottom int) bool {
	for word := left / 64; word <= right/64; word++ {
		bits := bitsOf(word, left, right)
		for y := top; y <= bottom; y++ {
			if m.covered[y*m.words+word]&bits != bits {
				return false
			}
		}
	}
	return true
}

// bitsOf returns the bits of one word of a row that lie from pixel first to pixel last.
func bitsOf(word, first, last int) uint64 {
	return ^uint64(0) << max(first-64*word, 0) & (^uint64(0) >> max(64*word+63-last, 0))
}

// Line implements [Canvas].
func (m *mask) Line(from, to Pixel, ink Ink) {
	steps := int(max(math.Abs(to.X-from.X), math.Abs(to.Y-from.Y))) + 1
	stepX, stepY := (to.X-from.X)/float64(steps), (to.Y-from.Y)/float64(steps)
	var start, last Pixel
	drawing := false
	for i := 0; i <= steps; i++ {
		at := Pixel{from.X + stepX*float64(i), from.Y + stepY*float64(i)}
		if i == steps {
			at = to
		}
		x, y := uint(int(at.X+0.5)), int(at.Y+0.5)
		span := &m.spans[y]
		span[0], span[1] = min(span[0], int(x)), max(span[1], int(x))
		shows := m.covered[y*m.words+int(x/64)]>>(x%64)&1 == 0
		if shows && !drawing {
			start = at
		} else if drawing && !shows {
			m.canvas.Line(start, last, ink)
		}
		drawing, last = shows, at
	}
	if drawing {
		m.canvas.Line(start, last, ink)
	}
}
