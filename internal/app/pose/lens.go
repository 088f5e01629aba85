package pose

import (
	"math"

	"ticktap/model/event"
)

// lens takes points of the world into a picture.
type lens struct {
	at, right, up, ahead event.Vec
	// focal is in pixels. The picture reaches halfWidth and halfHeight from its middle.
	near, focal, halfWidth, halfHeight float64
}

func newLens(c Camera, width, height int) lens {
	right := c.Ahead.Cross(event.Vec{0, 1, 0})
	if right.LenSqr() < 1e-18 { // straight up or down
		right = event.Vec{-1}
	}
	right = right.Mul(1 / right.Len())
	l := lens{at: c.At, right: right, up: right.Cross(c.Ahead), ahead: c.Ahead, near: c.Near}
	l.halfWidth, l.halfHeight = float64(width-1)/2, float64(height-1)/2
	l.focal = float64(height) / 2 / math.Tan(c.View*math.Pi/360)
	return l
}

// seen is a point from the camera: x to the right and y downwards, both times the focal length, and z ahead.
type seen struct{ x, y, z float64 }

func (l *lens) see(p event.Vec) seen { return l.turn(p.Sub(l.at)) }

func (l *lens) turn(v event.Vec) seen {
	return seen{l.focal * v.Dot(l.right), -l.focal * v.Dot(l.up), v.Dot(l.ahead)}
}

func (p seen) plus(q seen, times float64) seen {
	return seen{p.x + q.x*times, p.y + q.y*times, p.z + q.z*times}
}

// room says how far p is inside each of the five planes around what the camera sees.
func (l *lens) room(p seen) [5]float64 {
	w, h := l.halfWidth*p.z, l.halfHeight*p.z
	return [5]float64{p.z - l.near, w + p.x, w - p.x, h + p.y, h - p.y}
}

// outside has a bit for each plane that p is outside of.
func (l *lens) outside(p seen) (planes uint8) {
	for i, room := range l.room(p) {
		if !(room >= 0) {
			planes |= 1 << i
		}
	}
	return planes
}

// pixel is always inside the picture, whatever rounding has done to p.
func (l *lens) pixel(p seen) Pixel {
	within := func(v, half float64) float64 {
		if !(v > -half) {
			return 0
		}
		return half + min(v, half)
	}
	return Pixel{within(p.x/p.z, l.halfWidth), within(p.y/p.z, l.halfHeight)}
}

// clip returns the part of a line that the camera sees.
func (l *lens) clip(a, b seen) (from, to Pixel, ok bool) {
	first, last := 0.0, 1.0
	roomA, roomB := l.room(a), l.room(b)
	for i, ra := range roomA {
		switch rb := roomB[i]; {
		case ra >= 0 && rb >= 0:
		case ra >= 0 && rb < 0:
			last = min(last, ra/(ra-rb))
		case ra < 0 && rb >= 0:
			first = max(first, ra/(ra-rb))
		default: // both outside, or not numbers
			return from, to, false
		}
	}
	way := b.plus(a, -1)
	return l.pixel(a.plus(way, first)), l.pixel(a.plus(way, last)), first <= last
}
