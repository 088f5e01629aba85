package model

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"ticktap/model/event"
)

// Pose is a position and a rotation of unit length.
type Pose struct {
	Pos event.Vec
	Rot event.Quat
}

// Toward returns the pose that lies the given share of the way to b.
func (p Pose) Toward(b Pose, share float64) Pose {
	for i := range p.Pos {
		p.Pos[i] += float64((b.Pos[i] - p.Pos[i]) * share)
	}
	if p.Rot != b.Rot {
		p.Rot = Slerp(p.Rot, b.Rot, share)
	}
	return p
}

// Compose takes a pose relative to p into the frame that p is in.
func (p Pose) Compose(child Pose) Pose {
	return Pose{p.Pos.Add(Turn(p.Rot, child.Pos)), fromMath(toMath(p.Rot).Mul(toMath(child.Rot)))}
}

// Slerp turns the given share of the way from a to b, by the shortest arc.
func Slerp(a, b event.Quat, share float64) event.Quat {
	if a == b {
		return a
	}
	return Spin(a, Arc(a, b).Mul(share))
}

// Turn rotates v by q.
func Turn(q event.Quat, v event.Vec) event.Vec { return toMath(q).Rotate(v) }

// Arc returns the shortest turn from a to b, as an axis whose length is the angle in radians.
func Arc(a, b event.Quat) event.Vec {
	if a == b {
		return event.Vec{}
	}
	d := toMath(b).Mul(toMath(a).Conjugate())
	if d.W < 0 {
		d = d.Scale(-1)
	}
	sine := d.V.Len()
	if sine == 0 {
		return event.Vec{}
	}
	return d.V.Mul(2 * math.Atan2(sine, d.W) / sine)
}

// Spin turns q further by an arc as [Arc] gives it. One that isn't finite leaves q alone.
func Spin(q event.Quat, arc event.Vec) event.Quat {
	angle := arc.Len()
	if angle == 0 || !Number(angle).Known {
		return q
	}
	return fromMath(mgl64.QuatRotate(angle, arc.Mul(1/angle)).Mul(toMath(q)))
}

func toMath(q event.Quat) mgl64.Quat   { return mgl64.Quat{W: q[3], V: event.Vec{q[0], q[1], q[2]}} }
func fromMath(q mgl64.Quat) event.Quat { return event.Quat{q.V[0], q.V[1], q.V[2], q.W} }
