package model

import (
	"time"

	"ticktap/model/event"
)

// Track predicts an entity's next position from its last two: 2B − A, scaled
// by time when they are more than a tick apart.
type Track struct {
	// Pos is the last position, B, which arrived at At in packet Packet.
	Pos    event.Vec
	Known  bool
	At     time.Duration
	Packet int
	// Step is the travel in one tick.
	Step event.Vec
	// Error is how far Pos landed from where the position before it pointed.
	Error   Measure
	Updates int

	// fresh is how long after At the step still holds.
	fresh time.Duration
}

// maxPace is the longest time between updates that still counts as one motion.
const maxPace = 1250 * time.Millisecond

// Add takes a position that came the given number of ticks after the last.
func (t *Track) Add(pos event.Vec, p *event.Packet, ticks float64, tick time.Duration) {
	if t.Known {
		t.Error = Number(pos.Sub(t.Pos.Add(t.StepAt(p.At).Mul(ticks))).Len())
		t.Step = pos.Sub(t.Pos).Mul(1 / ticks)
		// Servers say nothing of an entity that has stopped, so motion lapses
		// once the next update is well overdue.
		t.fresh = time.Duration(min(ticks*1.5*float64(tick), float64(maxPace))) + tick
	}
	t.Pos, t.Known, t.At, t.Packet = pos, true, p.At, p.Number
	t.Updates++
}

// Jump takes a position that says nothing about motion, such as a spawn or a teleport.
func (t *Track) Jump(pos event.Vec, p *event.Packet) {
	*t = Track{Pos: pos, Known: true, At: p.At, Packet: p.Number, Updates: t.Updates + 1}
}

// Steer replaces the step with one from a velocity that was sent at now.
func (t *Track) Steer(step event.Vec, now time.Duration) { t.Step, t.fresh = step, now-t.At+maxPace }

// StepAt is the travel expected in the tick after now.
func (t *Track) StepAt(now time.Duration) event.Vec {
	if now-t.At > t.fresh {
		return event.Vec{}
	}
	return t.Step
}

// Describe fills in what the track knows of e at now.
func (t *Track) Describe(e *Entity, now, tick time.Duration) {
	e.Updates, e.LastPacket, e.LastAt = t.Updates, t.Packet, t.At
	if !t.Known {
		return
	}
	step := t.StepAt(now)
	e.Wire, e.Predicted = At(t.Pos), At(t.Pos.Add(step))
	e.Error, e.Speed = t.Error, Number(step.Len()/tick.Seconds())
}
