// Package owner follows a client that predicts its own player: the inputs it
// sends, the server's acknowledgements, and the corrections that result.
package owner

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
)

// input is one that the client sent.
type input struct {
	event.Input
	at, due time.Duration
	packet  int
	mark    string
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

// Tracker compares what one client predicted with what the server made of it.
type Tracker struct {
	tolerance float64
	entity    string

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
	stalled   bool

	// total is all the corrections so far, and floor those that acknowledged inputs are known to include.
	total, floor basis
	history      []basis
	unpaired     []counted
	// correcting is true once there has been a correction, the last at correctedAt.
	correcting  bool
	correctedAt time.Duration
}

// New returns a tracker that ignores errors up to the tolerance.
func New(tolerance float64) *Tracker { return &Tracker{tolerance: tolerance} }

// Clone returns an independent copy.
func (t *Tracker) Clone() *Tracker {
	c := *t
	c.pending, c.history, c.unpaired = slices.Clone(t.pending), slices.Clone(t.history), slices.Clone(t.unpaired)
	return &c
}

// Active reports whether the client sends inputs.
func (t *Tracker) Active() bool { return t.active }

// Knows reports whether corrections can be told: inputs carry positions and are acknowledged, or the engine reports its own.
func (t *Tracker) Knows() bool { return t.hasPos && t.hasAcks || t.reports }

// Acknowledged reports whether the client sends inputs, and the server has acknowledged any.
func (t *Tracker) Acknowledged() bool { return t.active && t.hasAcks }

// Forget follows lost traffic: nothing sent before it is compared or waited for.
func (t *Tracker) Forget() {
	*t = Tracker{tolerance: t.tolerance, entity: t.entity, active: t.active, hasAcks: t.hasAcks, hasPos: t.hasPos, reports: t.reports}
}

// Input takes an input from the client.
func (t *Tracker) Input(p *event.Packet, in *event.Input, l *model.Ledger) {
	if t.sending && in.Number <= t.newest.Number {
		if t.resent(in) {
			return
		}
		t.watch(p.At, l)
		unpaired := t.unpaired
		t.Forget()
		t.restarted, t.unpaired = true, unpaired
	}
	next := input{Input: *in, at: p.At, due: p.At + l.AnswerTime(), packet: p.Number, mark: l.ClientMark()}
	t.relate(&next)
	if len(t.pending) == maxPending {
		t.watch(p.At, l)
		t.pending, t.overflow = t.pending[1:], t.overflow+1
	}
	t.pending, t.newest = append(t.pending, next), next
	t.active, t.sending, t.hasPos = true, true, t.hasPos || in.HasPos
}

// resent tells an input that is sent again from the start of a new numbering.
func (t *Tracker) resent(in *event.Input) bool {
	if in.Number == t.newest.Number || slices.ContainsFunc(t.pending, func(old input) bool { return old.Input == *in }) {
		return true
	}
	return in.Number > 1 && in.Number >= t.newest.Number-resendWindow
}

// Ack takes the last input that the server has applied, and the entity's position after it.
func (t *Tracker) Ack(p *event.Packet, entity string, ack int64, pos event.Vec, l *model.Ledger) {
	t.Advance(p.At, entity, l)
	steady, found := t.settle(p, ack)
	if in := &t.acked; found && in.HasPos && !in.void {
		if from, diverged := t.compare(in, pos, steady); diverged {
			t.shift(pos.Sub(from))
			t.derived(p, from, pos, l)
		}
	}
}

// Teleported takes a declared teleport or a change of parent. The client starts
// again from pos, and what it had predicted says nothing about the new place.
func (t *Tracker) Teleported(p *event.Packet, ack int64, pos event.Vec) {
	from := t.newest
	if _, found := t.settle(p, ack); found && t.acked.HasPos && !t.acked.void {
		from = t.acked
	}
	if t.sending && from.HasPos {
		t.shift(pos.Sub(t.corrected(&from, later(from.shown, t.floor))))
	}
	t.acked.void = true
	for i := range t.pending {
		t.pending[i].void = true
	}
}

// settle retires the inputs up to ack. It reports whether all of them were
// steady, and whether ack is that of t.acked.
func (t *Tracker) settle(p *event.Packet, ack int64) (steady, found bool) {
	if !t.hasAcks {
		t.hasAcks, t.ackedAt = true, p.At
	}
	if t.restarted && ack > t.newest.Number {
		return false, false
	}
	steady = true
	for len(t.pending) > 0 && t.pending[0].Number <= ack {
		t.acked, t.pending, t.ackedAt = t.pending[0], t.pending[1:], p.At
		steady, t.overflow, t.restarted = steady && t.acked.steady, 0, false
	}
	if len(t.pending) == 0 || t.pending[0].due > p.At {
		t.stalled = false
	}
	return steady, t.acked.Number == ack
}

// depth is the number of inputs that a correction would replay.
func (t *Tracker) depth() model.Measure {
	if !t.sending || !t.hasAcks {
		return model.Measure{}
	}
	return model.Number(float64(len(t.pending) + t.overflow))
}

// Describe fills in how the client shows its own player at now.
func (t *Tracker) Describe(e *model.Entity, now, tick time.Duration) {
	e.Drawn, e.Predicted, e.Depth = model.Point{}, model.Point{}, t.depth()
	e.State, e.Motion, e.ClientPredicts = model.Idle, Motion, true
	if len(t.pending) > 0 {
		e.State = model.Extrapolated
	}
	in := &t.newest
	if !in.HasPos {
		e.Motion += ", which doesn't send where"
		return
	}
	pos := t.corrected(in, later(in.shown, t.floor))
	e.Drawn, e.Predicted = model.At(pos), model.At(pos)
	// A client says nothing once it has stopped, so motion lapses when the next input is overdue.
	if in.stepped && in.step != (event.Vec{}) && now-in.at <= 2*max(tick, in.gap) {
		e.State, e.Predicted = model.Extrapolated, model.At(pos.Add(in.step.Mul(tick.Seconds()/cadence.Interval(in.gap.Seconds(), t.cadence.Usual()))))
	}
	if t.correcting && now-t.correctedAt < tick {
		e.State = model.Correcting
	}
}
