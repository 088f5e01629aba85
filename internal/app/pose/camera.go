package pose

import (
	"math"

	"ticktap/model"
	"ticktap/model/event"
)

const (
	// The vertical fields of view, in degrees. A narrow one keeps a model's edges nearly parallel; the wide one is Minecraft's default.
	orbitView, eyesView = 35, 70
	// steepest keeps an orbit from going over the top.
	steepest = 89
	// The distance of an orbit runs from a small part to a whole world.
	nearest, furthest = 0.05, 1e7
	// leastRadius gives a point some surroundings.
	leastRadius = 0.5
	// margin is how much more than its subject a framed picture shows.
	margin = 1.1
)

// Camera is a place to look from.
type Camera struct {
	// At is the eye, and Ahead the way it looks, of length 1.
	At, Ahead event.Vec
	// View is the vertical field of view, in degrees.
	View float64
	// Near is how far from the eye things begin to show.
	Near float64
	// Inside is true if the eye is the local player's, whose own box is then left out.
	Inside bool
}

// Eyes returns the player's own camera, or false if the game doesn't tell it.
func Eyes(stage model.Stage) (Camera, bool) {
	at, ahead, ok := stage.Eyes()
	return Camera{At: at, Ahead: ahead, View: eyesView, Near: nearest, Inside: true}, ok
}

// Orbit is a camera that looks at a point.
type Orbit struct {
	Target event.Vec
	// Yaw and Pitch are the way it looks, in degrees as in Minecraft: yaw 0 is along +z, and a positive pitch is downwards.
	Yaw, Pitch, Distance float64
}

// NewOrbit looks north-west and down, so that three faces of an upright box show.
func NewOrbit() Orbit { return Orbit{Yaw: 150, Pitch: 25, Distance: 10} }

// Turn moves the camera around its target.
func (o *Orbit) Turn(yaw, pitch float64) {
	o.Yaw, o.Pitch = math.Mod(o.Yaw+yaw, 360), max(-steepest, min(steepest, o.Pitch+pitch))
}

// Zoom multiplies the distance.
func (o *Orbit) Zoom(factor float64) { o.Distance = max(nearest, min(furthest, o.Distance*factor)) }

// Pan moves the target by shares of the picture's height.
func (o *Orbit) Pan(right, up float64) {
	l, height := newLens(o.Camera(), 1, 1), 2*o.Distance*math.Tan(orbitView*math.Pi/360)
	o.Target = o.Target.Add(l.right.Mul(right * height)).Add(l.up.Mul(up * height))
}

// Frame shows all of b from any side, in a picture whose width is aspect times its height. Empty bounds change nothing.
func (o *Orbit) Frame(b Bounds, aspect float64) {
	if !b.filled {
		return
	}
	half := math.Atan(math.Tan(orbitView*math.Pi/360) * min(1, aspect))
	o.Target, o.Distance = b.Centre(), max(b.Radius(), leastRadius)/math.Sin(half)
	o.Zoom(margin)
}

// Camera returns the place that the orbit looks from.
func (o *Orbit) Camera() Camera {
	sinYaw, cosYaw := math.Sincos(o.Yaw * math.Pi / 180)
	sinPitch, cosPitch := math.Sincos(o.Pitch * math.Pi / 180)
	ahead := event.Vec{-sinYaw * cosPitch, -sinPitch, cosYaw * cosPitch}
	// What is much nearer than the target would only cover it.
	return Camera{At: o.Target.Sub(ahead.Mul(o.Distance)), Ahead: ahead, View: orbitView, Near: o.Distance / 10}
}

// Bounds is the upright box around some points. Its zero value is empty.
type Bounds struct {
	low, high event.Vec
	filled    bool
}

// Add takes a point in, unless it isn't finite.
func (b *Bounds) Add(p event.Vec) {
	if !model.At(p).Known {
		return
	}
	if !b.filled {
		*b = Bounds{p, p, true}
	}
	for i, v := range p {
		b.low[i], b.high[i] = min(b.low[i], v), max(b.high[i], v)
	}
}

// Empty reports whether nothing has been added.
func (b *Bounds) Empty() bool { return !b.filled }

// Centre is the middle of the bounds.
func (b *Bounds) Centre() event.Vec { return b.low.Mul(0.5).Add(b.high.Mul(0.5)) }

// Radius is that of the ball around the bounds.
func (b *Bounds) Radius() float64 { return b.high.Sub(b.low).Len() / 2 }
