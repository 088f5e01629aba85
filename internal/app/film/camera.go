package film

import (
	"math"

	"ticktap/internal/app/pose"
	"ticktap/model"
	"ticktap/model/event"
)

const (
	// reach is how near, in blocks, the parts of one model are to each other, or a rider to its vehicle.
	reach = 2.5
	// A corner leaves the trail if it goes this many times as far as the centre, for the fault is then in a turn.
	turning = 1.5
	// The camera travels if that makes the subject this many times as large.
	worthTravel = 1.8
	// gapWorth weighs a gap, which is there in every frame, against a stride.
	gapWorth = 0.2
	// border is the share of the picture that stays free on each side.
	border = 0.07
)

// trail returns the path of the subject's most telling point. It is unknown in the frames that lack the subject.
func (t *take) trail() (points []model.Point, turns bool) {
	path := func(of func(*model.Box) event.Vec) (points []model.Point, length float64) {
		points = make([]model.Point, len(t.frames))
		for i := range t.frames {
			if s := t.frames[i].subject(); s != nil {
				points[i] = model.At(of(&s.Box))
			}
			length += stride(points, i).Len()
		}
		return points, length
	}
	best, most := path((*model.Box).Centre)
	most *= turning
	for corner := range 8 {
		if points, length := path(func(b *model.Box) event.Vec { return b.Corners()[corner] }); length > most {
			best, most, turns = points, length*1.001, true // rounding doesn't choose between equal corners
		}
	}
	return best, turns
}

// stride is the way from the frame before, or 0 if that is unknown.
func stride(path []model.Point, i int) event.Vec {
	if i == 0 || !path[i].Known || !path[i-1].Known {
		return event.Vec{}
	}
	return path[i].Sub(path[i-1].Vec)
}

// framed returns the boxes that have to show: the subject, and what it belongs to.
func (f *frame) framed() (boxes []*model.Box) {
	subject := f.subject()
	if subject == nil {
		return nil
	}
	boxes = append(boxes, &subject.Box)
	if f.reference != nil {
		boxes = append(boxes, f.reference)
	}
	if f.leader != nil {
		return append(boxes, f.leader)
	}
	for i := range f.scene.Solids {
		s := &f.scene.Solids[i]
		near := s.Box.Centre().Sub(subject.Box.Centre()).Len() < reach && s.Box.Corners()[7].Sub(s.Box.Corner).Len() < 2*reach
		related := s.ID == subject.Parent || subject.Display && near
		if related && s != subject {
			boxes = append(boxes, &s.Box)
		}
	}
	return boxes
}

// shot is where the camera is in each frame. It never turns or zooms, so that all the motion is the game's.
type shot struct {
	orbit pose.Orbit
	// travel is how far it has moved in each frame.
	travel []event.Vec
	// floor is the height of the grid.
	floor float64
}

func (s *shot) orbitAt(frame int) pose.Orbit {
	o := s.orbit
	o.Target = o.Target.Add(s.travel[frame])
	return o
}

// newShot frames a take, and some extra points.
func newShot(t *take, trail []model.Point, extra ...event.Vec) shot {
	s := shot{travel: make([]event.Vec, len(t.frames)), floor: math.Inf(1)}
	points, bounds, alone := t.corners(s.travel)
	for _, p := range points {
		s.floor = min(s.floor, p[1])
	}
	// One entity is best seen against a still ground. Parts have to be large enough to compare.
	if travel := t.travel(trail); !alone {
		if moved, closer, _ := t.corners(travel); t.follower != nil || closer.Radius()*worthTravel < bounds.Radius() {
			s.travel, points, bounds = travel, moved, closer
		}
	}
	for _, p := range extra {
		bounds.Add(p)
	}
	s.orbit = bestSide(bounds, t.motion(trail))
	s.closeIn(append(points, extra...))
	return s
}

// corners returns those of all that has to show, as a camera that travels sees them. alone is true if that is only the subject.
func (t *take) corners(travel []event.Vec) (points []event.Vec, bounds pose.Bounds, alone bool) {
	alone = true
	for i := range t.frames {
		boxes := t.frames[i].framed()
		alone = alone && len(boxes) < 2
		for _, box := range boxes {
			for _, corner := range box.Corners() {
				points = append(points, corner.Sub(travel[i]))
				bounds.Add(corner.Sub(travel[i]))
			}
		}
	}
	return points, bounds, alone
}

// travel goes with a follower's player. Otherwise it has the subject's mean velocity, so that every jerk still shows.
func (t *take) travel(trail []model.Point) []event.Vec {
	var velocity event.Vec
	for i := range trail {
		velocity = velocity.Add(stride(trail, i).Mul(1 / float64(len(trail))))
	}
	travel := make([]event.Vec, len(trail))
	for i := 1; i < len(travel); i++ {
		step := velocity
		if from, to := t.frames[i-1].leader, t.frames[i].leader; from != nil && to != nil {
			step = to.Corner.Sub(from.Corner)
		}
		travel[i] = travel[i-1].Add(step)
	}
	return travel
}

// motion returns the ways that the picture should not foreshorten: the subject's strides, and its gap.
func (t *take) motion(trail []model.Point) (ways []event.Vec) {
	for i := 1; i < len(trail); i++ {
		ways = append(ways, stride(trail, i), t.frames[i].gap().Mul(gapWorth))
	}
	return ways
}

// bestSide returns the orbit that shows the most of some ways. None of its sides is along an axis, where edges would hide each other.
func bestSide(bounds pose.Bounds, ways []event.Vec) pose.Orbit {
	// A steeper view is harder to read, and so has to show more.
	pitches := []struct{ degrees, worth float64 }{{18, 1}, {40, 0.93}, {65, 0.85}}
	best, most := pose.NewOrbit(), 0.0
	for _, pitch := range pitches {
		for _, yaw := range []float64{160, 200, 110, 70, 250, 290, 20, 340, 135, 225, 45, 315} {
			o := pose.Orbit{Yaw: yaw, Pitch: pitch.degrees}
			ahead, shown := o.Camera().Ahead, 0.0
			for _, way := range ways {
				if length := way.Len(); length > 0 {
					shown += pitch.worth * way.Cross(ahead).LenSqr() / length
				}
			}
			if shown > most {
				best, most = o, shown*1.001 // rounding doesn't choose between equal sides
			}
		}
	}
	best.Frame(bounds, float64(width)/stageHeight)
	return best
}

// closeIn comes as near as still shows all the points. Framing leaves room for any side, and this has chosen one.
func (s *shot) closeIn(points []event.Vec) {
	const step, mostSteps = 0.94, 20
	for range mostSteps {
		closer := s.orbit
		closer.Zoom(step)
		camera := closer.Camera()
		for _, point := range points {
			p, seen := camera.Locate(point, width, stageHeight)
			if !seen || max(math.Abs(p.X/width-0.5), math.Abs(p.Y/stageHeight-0.5)) > 0.5-border {
				return
			}
		}
		s.orbit = closer
	}
}
