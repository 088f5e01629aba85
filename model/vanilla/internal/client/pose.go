package client

import (
	"math"

	"ticktap/model"
	"ticktap/model/event"
)

// Pose is a position and a look.
type Pose struct {
	Pos event.Vec
	event.Look
}

// toward returns the pose that is the given share of the way to b. Yaw goes the short way round.
func (a Pose) toward(b Pose, share float64) Pose {
	a.approach(&b, share)
	return a
}

// approach is [Pose.toward] in place.
func (a *Pose) approach(b *Pose, share float64) {
	a.Pos[0] += (b.Pos[0] - a.Pos[0]) * share
	a.Pos[1] += (b.Pos[1] - a.Pos[1]) * share
	a.Pos[2] += (b.Pos[2] - a.Pos[2]) * share
	a.Yaw += WrapDegrees(b.Yaw-a.Yaw) * share
	a.Pitch += (b.Pitch - a.Pitch) * share
}

// set copies b one number at a time, for the reason that [model.SetVec] gives.
func (a *Pose) set(b *Pose) {
	model.SetVec(&a.Pos, &b.Pos)
	a.Yaw, a.Pitch = b.Yaw, b.Pitch
}

// movedBy returns a, moved and turned by the way from one pose to another.
func (a Pose) movedBy(from, to Pose) Pose {
	a.Pos = a.Pos.Add(to.Pos.Sub(from.Pos))
	a.Yaw += to.Yaw - from.Yaw
	a.Pitch += to.Pitch - from.Pitch
	return a
}

// Resolve returns where a teleport to b leads from a.
func (a Pose) Resolve(b Pose, relative event.Relative) Pose {
	for i := range b.Pos {
		if relative&(event.RelativeX<<i) != 0 {
			b.Pos[i] += a.Pos[i]
		}
	}
	if relative&event.RelativeYaw != 0 {
		b.Yaw += a.Yaw
	}
	if relative&event.RelativePitch != 0 {
		b.Pitch += a.Pitch
	}
	return b
}

// RelativePos has the flags of a teleport that make its position relative.
const RelativePos = event.RelativeX | event.RelativeY | event.RelativeZ

// WrapDegrees maps an angle to [−180, 180).
func WrapDegrees(d float64) float64 {
	if d >= -180 && d < 180 {
		return d
	}
	return d - 360*math.Floor((d+180)/360)
}

// shift applies a relative move. An axis that moves is first rounded to the
// grid the way Java rounds, with halves going up.
func shift(base *event.Vec, d *event.Delta) {
	for i, units := range d {
		if units != 0 {
			base[i] = (math.Floor(base[i]*event.DeltaScale+0.5) + float64(units)) / event.DeltaScale
		}
	}
}

// turnByYaw turns an offset whose z points ahead into the world. Yaw 0 faces +z and 90 faces −x.
func turnByYaw(v event.Vec, yaw float64) event.Vec {
	if v[0] == 0 && v[2] == 0 {
		return v
	}
	sin, cos := math.Sincos(yaw * math.Pi / 180)
	return event.Vec{v[0]*cos - v[2]*sin, v[1], v[2]*cos + v[0]*sin}
}
