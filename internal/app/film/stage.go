package film

import (
	"math"

	"ticktap/internal/app/pose"
	"ticktap/model"
)

const (
	// A stride is drawn as a jump if it is this many times those beside it, and this many pixels long.
	jumpRatio, leastJump = 4, 10
	// ring is the radius, in pixels, of the ring around a subject that is smaller than it.
	ring = 9
)

// quiet is a canvas that leaves out what would draw the eye from the fault.
type quiet struct {
	pose.Canvas
	// hasReference gives the blend's ink to the reference, and fades the parts around it. Axes only help with what turns.
	hasReference, turns bool
}

// Line implements [pose.Canvas].
func (q quiet) Line(from, to pose.Pixel, ink pose.Ink) {
	switch {
	case q.hasReference && ink == pose.Blend, !q.turns && ink >= pose.AxisX:
	case q.hasReference && ink == pose.Part:
		q.Canvas.Line(from, to, pose.Hidden)
	default:
		q.Canvas.Line(from, to, ink)
	}
}

func (p *picture) drawScene(c pose.Canvas, i int) {
	f, orbit := &p.frames[i], p.orbitAt(i)
	f.scene.Draw(quiet{c, p.reference != "", p.turns}, orbit.Camera(), width, stageHeight)
	if f.reference != nil {
		reference := pose.Scene{Solids: []model.Solid{{Box: *f.reference}}, Inks: map[string]pose.Ink{"": pose.Blend}}
		reference.Draw(c, orbit.Camera(), width, stageHeight)
	}
}

// drawTrail has a dot for each frame so far, so that their spacing shows the speed.
func (p *picture) drawTrail(c canvas, last int) {
	orbit := p.orbitAt(last)
	camera := orbit.Camera()
	var previous pose.Pixel
	joined := false
	for i, point := range p.path[:last+1] {
		at, seen := camera.Locate(point.Vec, width, stageHeight)
		if seen = seen && point.Known; seen {
			c.dot(at, 1.5, pose.Trail)
		}
		switch {
		case !seen || !joined:
		case p.jumps(i) && math.Hypot(at.X-previous.X, at.Y-previous.Y) >= leastJump:
			c.hop(previous, at, pose.Selected)
		default:
			c.Line(previous, at, pose.Trail)
		}
		previous, joined = at, seen
	}
	if joined {
		c.dot(previous, 4, pose.Trail)
	}
}

// jumps reports whether the stride to a frame stands out from those beside it.
func (p *picture) jumps(i int) bool {
	// What moves only once a tick isn't jumping, so this looks further than a tick each way.
	const around = 4
	beside := 0.0
	for n := max(0, i-around); n <= min(i+around, len(p.path)-1); n++ {
		if n != i {
			beside = max(beside, stride(p.path, n).Len())
		}
	}
	return stride(p.path, i).Len() > jumpRatio*beside
}

// drawMarks ties the subject to its reference, and rings it if it is too small to see.
func (p *picture) drawMarks(c canvas, i int) {
	f, orbit := &p.frames[i], p.orbitAt(i)
	subject, camera := f.subject(), orbit.Camera()
	if subject == nil {
		return
	}
	centre, seen := camera.Locate(subject.Box.Centre(), width, stageHeight)
	if !seen {
		return
	}
	if f.reference != nil {
		if other, seen := camera.Locate(f.reference.Centre(), width, stageHeight); seen {
			c.Line(centre, other, pose.Selected)
			c.dot(other, 4, pose.Selected)
		}
	}
	for _, corner := range subject.Box.Corners() {
		if at, _ := camera.Locate(corner, width, stageHeight); math.Hypot(at.X-centre.X, at.Y-centre.Y) > ring/2 {
			return
		}
	}
	c.curve(p.subjectInk(), func(share float64) pose.Pixel {
		sin, cos := math.Sincos(2 * math.Pi * share)
		return pose.Pixel{X: centre.X + ring*cos, Y: centre.Y + ring*sin}
	})
}
