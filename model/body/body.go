// Package body recomputes a remote rigid body: it moves at the velocity last
// sent, and a spring pulls it onto each update. A tap knows no collisions, so
// the path between updates is an estimate.
package body

import (
	"math"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

// snapShown is how long a hard snap stays the state: long enough to be seen when stepping by ticks.
const snapShown = 50 * time.Millisecond

// The Vixen engine's defaults.
const (
	defaultStrength     = 10
	defaultSnapDistance = 2
	defaultSnapAngle    = math.Pi / 2
	defaultTolerance    = 0.01
)

// Settings tune the correction.
type Settings struct {
	// The strengths are the springs' natural frequencies, in radians a second.
	PositionStrength, RotationStrength float64
	// An error past SnapDistance, or past SnapAngle radians, is removed at once.
	SnapDistance, SnapAngle float64
	// Tolerance is the largest error that isn't a correction.
	Tolerance float64
	// FirstOrder replaces the critically damped spring with exponential decay.
	FirstOrder bool
}

// Defaults returns the Vixen engine's settings.
func Defaults() Settings {
	return Settings{
		PositionStrength: defaultStrength, RotationStrength: defaultStrength,
		SnapDistance: defaultSnapDistance, SnapAngle: defaultSnapAngle, Tolerance: defaultTolerance,
	}
}

// State is a body as the server states it.
type State struct {
	model.Pose
	Vel, AngVel event.Vec
}

// Outcome is what an update did.
type Outcome struct {
	// Corrected is true for a miss over the tolerance, and for every hard snap.
	Corrected, HardSnap bool
	// Miss is the distance from where the previous velocity led.
	Miss float64
	// Error and Angle compare the drawn pose with the new one.
	Error, Angle float64
	// From is where the body was drawn.
	From event.Vec
}

// Body is one body's motion. A copy is independent. Call Reset first.
type Body struct {
	at       time.Duration
	state    State
	pos, rot spring
	snapped  bool
}

// Reset places the body with no error, as at a spawn or a declared teleport.
func (b *Body) Reset(at time.Duration, s State) { *b = Body{at: at, state: s} }

// Update takes a state that arrived at the given time, and that the server
// took elapsed seconds after the previous one.
func (b *Body) Update(at time.Duration, elapsed float64, s State, set *Settings) Outcome {
	drawn, pos, rot := b.draw(at, set)
	pos.offset, rot.offset = drawn.Pos.Sub(s.Pos), model.Arc(s.Rot, drawn.Rot)
	o := Outcome{
		Miss:  s.Pos.Sub(b.Reckon(elapsed).Pos).Len(),
		Error: pos.offset.Len(), Angle: rot.offset.Len(), From: drawn.Pos,
	}
	// An error that overflowed must snap, or the spring would carry it for ever.
	far := o.Error > set.SnapDistance || !model.Number(o.Error).Known
	if far {
		pos = spring{}
	}
	if far || o.Angle > set.SnapAngle {
		rot, o.HardSnap = spring{}, true
	}
	o.Corrected = o.HardSnap || o.Miss > set.Tolerance
	*b = Body{at, s, pos, rot, o.HardSnap}
	return o
}

// Reckon returns the last state, carried on by its velocities for elapsed seconds.
func (b *Body) Reckon(elapsed float64) State {
	s := b.state
	s.Pos, s.Rot = s.Pos.Add(s.Vel.Mul(elapsed)), model.Spin(s.Rot, s.AngVel.Mul(elapsed))
	return s
}

// At returns the pose that is drawn at now, and how it came about.
func (b *Body) At(now time.Duration, set *Settings) (model.Pose, model.State) {
	pose, pos, rot := b.draw(now, set)
	switch {
	case b.snapped && now-b.at < snapShown:
		return pose, model.Snapped
	case pos.offset.Len() > set.Tolerance || rot.offset.Len() > set.Tolerance:
		return pose, model.Correcting
	case b.state.Vel != event.Vec{} || b.state.AngVel != event.Vec{}:
		return pose, model.Extrapolated
	}
	return pose, model.Idle
}

func (b *Body) draw(now time.Duration, set *Settings) (pose model.Pose, pos, rot spring) {
	t := max(0, now-b.at).Seconds()
	pos, rot = b.pos.after(t, set.PositionStrength, set.FirstOrder), b.rot.after(t, set.RotationStrength, set.FirstOrder)
	pose = b.Reckon(t).Pose
	return model.Pose{Pos: pose.Pos.Add(pos.offset), Rot: model.Spin(pose.Rot, rot.offset)}, pos, rot
}

// spring is an error and the rate at which it changes.
type spring struct{ offset, rate event.Vec }

// after returns the spring t seconds on. The closed form makes the decay the same at any update rate.
func (s spring) after(t, omega float64, firstOrder bool) spring {
	if s == (spring{}) {
		return s
	}
	decay := math.Exp(-omega * t)
	if firstOrder {
		return spring{offset: s.offset.Mul(decay)}
	}
	push := s.rate.Add(s.offset.Mul(omega)).Mul(t)
	return spring{s.offset.Add(push).Mul(decay), s.rate.Sub(push.Mul(omega)).Mul(decay)}
}
