package client

import (
	"math"

	"ticktap/model/event"
	"ticktap/model/internal/quat"
)

// Moved returns the entities that the last tick may have moved. Their riders moved with them.
func (w *World) Moved() []*Entity { return w.moved }

// ProgressAfterTick is that of a display's blend in the last frame of the present tick.
func (w *World) ProgressAfterTick(e *Entity) float64 {
	return ProgressOf(float64(w.elapsed(e))+1, w.drawnDuration(e.Display))
}

// ShapeAfterTick returns how a display is drawn in that frame: the offset of its model from
// the entity, its rotation and its scale. A billboard's turn to the camera is left out.
func (w *World) ShapeAfterTick(e *Entity) (offset event.Vec, rot event.Quat, scale event.Vec) {
	t := e.Display.Blend.At(w.ProgressAfterTick(e))
	offset, rot = t.Translation, multiply(&t.LeftRotation, &t.RightRotation)
	if look := e.Pose.Look; e.Display.Blend.Billboard == event.BillboardFixed && look != (event.Look{}) {
		facing := RotationOf(look)
		offset, rot = Orient(offset, look), multiply(&facing, &rot)
	}
	// The client doesn't normalise, so a quaternion also scales by the square of its length.
	squared := quat.Dot(&rot, &rot)
	length := math.Sqrt(squared)
	return offset, event.Quat{rot[0] / length, rot[1] / length, rot[2] / length, rot[3] / length}, t.Scale.Mul(squared)
}

// RotationOf is the turn that [Orient] makes.
func RotationOf(look event.Look) event.Quat {
	sinYaw, cosYaw := math.Sincos(-look.Yaw * math.Pi / 360)
	sinPitch, cosPitch := math.Sincos(look.Pitch * math.Pi / 360)
	return event.Quat{cosYaw * sinPitch, sinYaw * cosPitch, -sinYaw * sinPitch, cosYaw * cosPitch}
}

// multiply returns the rotation b followed by a.
func multiply(a, b *event.Quat) event.Quat {
	return event.Quat{
		a[3]*b[0] + a[0]*b[3] + a[1]*b[2] - a[2]*b[1],
		a[3]*b[1] - a[0]*b[2] + a[1]*b[3] + a[2]*b[0],
		a[3]*b[2] + a[0]*b[1] - a[1]*b[0] + a[2]*b[3],
		a[3]*b[3] - a[0]*b[0] - a[1]*b[1] - a[2]*b[2],
	}
}
