// Package predict follows a client that predicts its own player: the inputs that it
// sends, and where the server's acknowledgements put it right. It raises no finding.
package predict

import (
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/cadence"
)

// Motion begins the description of an entity that the client predicts. Its depth is the replay depth.
const Motion = "predicted by the client"

const (
	// maxPending bounds the unacknowledged inputs that are kept: over a minute's worth at 60 Hz.
	maxPending = 4096
	// resendWindow is how far back a client repeats inputs. A larger step back restarts the numbering.
	resendWindow = 32
	// frameLength is the seconds assumed between inputs until they show their own pace.
	frameLength = 1.0 / 60
	// overdueGaps is how many gaps without an input show that the player has stopped. A client then sends nothing.
	overdueGaps = 2
)

// Sent is an input, and what held when the client sent it.
type Sent struct {
	event.Input
	// Due is when its acknowledgement should have come.
	At, Due time.Duration
	Packet  int
	Mark    string
}

// Divergence is an acknowledged input that the server put elsewhere than the client had it.
type Divergence struct {
	Sent
	Entity   string
	From, To event.Vec
	// Step is the travel of this input, and Next that of the one after. Each is 0 if it is unknown.
	Step, Next event.Vec
}

// input is one that the client sent.
type input struct {
	Sent
	// told is the corrections delivered before it was sent, and shown those that its position seems to include.
	told, shown basis
	// step is the travel in the gap since the input before, net of corrections, if stepped.
	step    event.Vec
	stepped bool
	gap     time.Duration
	// steady is true when the position merely continues the last step.
	steady bool
	// void is true when a teleport has made the position meaningless.
	void bool
}

// Player compares what one client predicted with what the server made of it.
type Player struct {
	tolerance float64

	// pending are the inputs in flight. Another overflow of them, all older, are no longer kept.
	pending  []input
	overflow int
	// newest is the last input sent if sending, and acked the last acknowledged.
	newest, acked input
	ackedAt       time.Duration
	cadence       cadence.Cadence

	active, sending, hasAcks, hasPos, reports bool
	// restarted is true while acknowledgements of an earlier numbering may still come.
	restarted bool

	// total is all the corrections so far, and floor those that acknowledged inputs are known to include.
	total, floor basis
	history      []basis
	// correcting is true once there has been a correction, the last at correctedAt.
	correcting  bool
	correctedAt time.Duration
}

// New returns a player that ignores errors up to the tolerance.
func New(tolerance float64) *Player { return &Player{tolerance: tolerance} }

// Clone returns an independent copy.
func (pl *Player) Clone() *Player {
	c := *pl
	c.pending, c.history = slices.Clone(pl.pending), slices.Clone(pl.history)
	return &c
}

// Active reports whether the client sends inputs.
func (pl *Player) Active() bool { return pl.active }

// Knows reports whether corrections can be told: inputs carry positions and are acknowledged, or the engine reports its own.
func (pl *Player) Knows() bool { return pl.hasPos && pl.hasAcks || pl.reports }

// Acknowledged reports whether the client sends inputs, and the server has acknowledged any.
func (pl *Player) Acknowledged() bool { return pl.active && pl.hasAcks }

// Forget follows lost traffic: nothing sent before it is compared or waited for.
func (pl *Player) Forget() {
	*pl = Player{tolerance: pl.tolerance, active: pl.active, hasAcks: pl.hasAcks, hasPos: pl.hasPos, reports: pl.reports}
}

// NoteReport follows a correction that the engine counted itself.
func (pl *Player) NoteReport() { pl.reports = true }

// Input takes an input from the client.
func (pl *Player) Input(p *event.Packet, in *event.Input, answerTime time.Duration, mark string) {
	if pl.sending && in.Number <= pl.newest.Number {
		if pl.resent(in) {
			return
		}
		pl.Forget()
		pl.restarted = true
	}
	next := input{Sent: Sent{Input: *in, At: p.At, Due: p.At + answerTime, Packet: p.Number, Mark: mark}}
	pl.relate(&next)
	if len(pl.pending) == maxPending {
		pl.pending, pl.overflow = pl.pending[1:], pl.overflow+1
	}
	pl.pending, pl.newest = append(pl.pending, next), next
	pl.active, pl.sending, pl.hasPos = true, true, pl.hasPos || in.HasPos
}

// resent tells an input that is sent again from the start of a new numbering.
func (pl *Player) resent(in *event.Input) bool {
	if in.Number == pl.newest.Number || slices.ContainsFunc(pl.pending, func(old input) bool { return old.Input == *in }) {
		return true
	}
	return in.Number > 1 && in.Number >= pl.newest.Number-resendWindow
}

// Ack takes the last input that the server has applied, and the entity's position after it.
func (pl *Player) Ack(p *event.Packet, entity string, ack int64, pos event.Vec) (d Divergence, diverged bool) {
	steady, found := pl.settle(p, ack)
	if !found || !pl.acked.comparable() {
		return d, false
	}
	from, diverged := pl.compare(&pl.acked, pos, steady)
	if !diverged {
		return d, false
	}
	pl.shift(pos.Sub(from))
	pl.correcting, pl.correctedAt = true, p.At
	d = Divergence{Sent: pl.acked.Sent, Entity: entity, From: from, To: pos, Step: pl.acked.step}
	if len(pl.pending) > 0 {
		d.Next = pl.pending[0].step
	}
	return d, true
}

func (in *input) comparable() bool { return in.HasPos && !in.void }

// Teleported takes a declared teleport or a change of parent. The client starts
// again from pos, and what it had predicted says nothing about the new place.
func (pl *Player) Teleported(p *event.Packet, ack int64, pos event.Vec) {
	from := pl.newest
	if _, found := pl.settle(p, ack); found && pl.acked.comparable() {
		from = pl.acked
	}
	if pl.sending && from.HasPos {
		pl.shift(pos.Sub(pl.corrected(&from, later(from.shown, pl.floor))))
	}
	pl.acked.void = true
	for i := range pl.pending {
		pl.pending[i].void = true
	}
}

// settle retires the inputs up to ack. It reports whether all of them were
// steady, and whether ack is that of pl.acked.
func (pl *Player) settle(p *event.Packet, ack int64) (steady, found bool) {
	if !pl.hasAcks {
		pl.hasAcks, pl.ackedAt = true, p.At
	}
	if pl.restarted && ack > pl.newest.Number {
		return false, false
	}
	steady = true
	for len(pl.pending) > 0 && pl.pending[0].Number <= ack {
		pl.acked, pl.pending, pl.ackedAt = pl.pending[0], pl.pending[1:], p.At
		steady, pl.overflow, pl.restarted = steady && pl.acked.steady, 0, false
	}
	return steady, pl.acked.Number == ack
}

// Oldest returns the input that has waited longest for its acknowledgement, or nil.
func (pl *Player) Oldest() *Sent {
	if len(pl.pending) == 0 {
		return nil
	}
	return &pl.pending[0].Sent
}

// AckedAt is when acknowledgements last moved on.
func (pl *Player) AckedAt() time.Duration { return pl.ackedAt }

// WaitingSince counts the unacknowledged inputs that were sent before a moment.
func (pl *Player) WaitingSince(at time.Duration) int {
	waiting := pl.overflow
	for i := range pl.pending {
		if pl.pending[i].At < at {
			waiting++
		}
	}
	return waiting
}

// Depth is the number of inputs that a correction would replay.
func (pl *Player) Depth() model.Measure {
	if !pl.sending || !pl.hasAcks {
		return model.Measure{}
	}
	return model.Number(float64(len(pl.pending) + pl.overflow))
}

// Describe fills in how the client shows its own player at now.
func (pl *Player) Describe(e *model.Entity, now, tick time.Duration) {
	e.Drawn, e.Predicted, e.Depth = model.Point{}, model.Point{}, pl.Depth()
	e.State, e.Motion, e.ClientPredicts = model.Idle, Motion, true
	if len(pl.pending) > 0 {
		e.State = model.Extrapolated
	}
	in := &pl.newest
	if !in.HasPos {
		e.Motion += ", which doesn't send where"
		return
	}
	pos := pl.corrected(in, later(in.shown, pl.floor))
	e.Drawn, e.Predicted = model.At(pos), model.At(pos)
	moving, overdue := in.stepped && in.step != event.Vec{}, now-in.At > overdueGaps*max(tick, in.gap)
	if moving && !overdue {
		e.State, e.Predicted = model.Extrapolated, model.At(pos.Add(in.step.Mul(tick.Seconds()/cadence.Interval(in.gap.Seconds(), pl.cadence.Usual()))))
	}
	if pl.correcting && now-pl.correctedAt < tick {
		e.State = model.Correcting
	}
}
