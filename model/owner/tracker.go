// Package owner follows a client that predicts its own player: the inputs it
// sends, the server's acknowledgements, and the corrections that result.
package owner

import (
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/predict"
	"ticktap/model/internal/predict/judge"
)

// Motion begins the description of an entity that the client predicts. Its depth is the replay depth.
const Motion = predict.Motion

// Tracker compares what one client predicted with what the server made of it.
// It is the predicted player of a snapshot world and its two rules, for use on their own.
type Tracker struct {
	player     predict.Player
	entity     string
	correction judge.Correction
	ackStalled judge.AckStalled
}

// New returns a tracker that ignores errors up to the tolerance.
func New(tolerance float64) *Tracker { return &Tracker{player: *predict.New(tolerance)} }

// Clone returns an independent copy.
func (t *Tracker) Clone() *Tracker {
	return &Tracker{*t.player.Clone(), t.entity, t.correction.Clone(), t.ackStalled}
}

// Active reports whether the client sends inputs.
func (t *Tracker) Active() bool { return t.player.Active() }

// Knows reports whether corrections can be told: inputs carry positions and are acknowledged, or the engine reports its own.
func (t *Tracker) Knows() bool { return t.player.Knows() }

// Forget follows lost traffic: nothing sent before it is compared or waited for.
func (t *Tracker) Forget() {
	t.player.Forget()
	t.correction, t.ackStalled = judge.Correction{}, judge.AckStalled{}
}

// Advance raises ack-stalled if an input became overdue before now. The
// finding is the same however often it is called.
func (t *Tracker) Advance(now time.Duration, entity string, l *model.Ledger) {
	t.entity = entity
	t.ackStalled.Check(&t.player, now, entity, l)
}

// Input takes an input from the client.
func (t *Tracker) Input(p *event.Packet, in *event.Input, l *model.Ledger) {
	t.Advance(p.At, t.entity, l)
	t.player.Input(p, in, l.AnswerTime(), l.ClientMark())
	t.Advance(p.At, t.entity, l)
}

// Ack takes the last input that the server has applied, and the entity's position after it.
func (t *Tracker) Ack(p *event.Packet, entity string, ack int64, pos event.Vec, l *model.Ledger) {
	t.Advance(p.At, entity, l)
	if d, diverged := t.player.Ack(p, entity, ack, pos); diverged {
		t.correction.Diverged(p, d, t.player.Depth(), l)
	}
	t.Advance(p.At, entity, l)
}

// Teleported takes a declared teleport or a change of parent. The client starts
// again from pos, and what it had predicted says nothing about the new place.
func (t *Tracker) Teleported(p *event.Packet, ack int64, pos event.Vec) {
	t.player.Teleported(p, ack, pos)
	if oldest := t.player.Oldest(); oldest == nil || oldest.Due > p.At {
		t.ackStalled = judge.AckStalled{}
	}
}

// Reported takes a correction that the engine counted itself.
func (t *Tracker) Reported(p *event.Packet, c *event.Correction, entity string, l *model.Ledger) {
	t.player.NoteReport()
	var depth model.Measure
	if entity == t.entity {
		depth = t.player.Depth()
	}
	t.correction.Reported(p, c, entity, depth, l)
}

// Describe fills in how the client shows its own player at now.
func (t *Tracker) Describe(e *model.Entity, now, tick time.Duration) { t.player.Describe(e, now, tick) }
