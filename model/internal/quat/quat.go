// Package quat is the cheap arithmetic on rotations that hot paths share. It
// takes pointers, which saves copies, and it never normalises.
package quat

import (
	"math"

	"ticktap/model/event"
)

// Dot is the cosine of half the turn from a to b, if both have unit length.
func Dot(a, b *event.Quat) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }

// Chord is the shortest turn from a to b, as an axis whose length is the chord
// of the angle. For a small turn that is near enough to model.Arc, and far cheaper.
func Chord(a, b *event.Quat) event.Vec {
	twice := math.Copysign(2, Dot(a, b))
	return event.Vec{
		twice * (a[3]*b[0] - b[3]*a[0] + a[1]*b[2] - a[2]*b[1]),
		twice * (a[3]*b[1] - b[3]*a[1] + a[2]*b[0] - a[0]*b[2]),
		twice * (a[3]*b[2] - b[3]*a[2] + a[0]*b[1] - a[1]*b[0]),
	}
}
