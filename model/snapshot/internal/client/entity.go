package client

import (
	"time"

	"ticktap/model"
	"ticktap/model/body"
	"ticktap/model/event"
	"ticktap/model/internal/cadence"
	"ticktap/model/internal/slot"
)

// Entity is the client's record of one entity.
//
// The fields that each tick reads come first, so that they take few lines of the processor's cache.
type Entity struct {
	id  string
	key slot.Key
	// next is the entity that followed it in the last snapshot.
	next   slot.Key
	buffer buffer
	parent string
	// speed is in units a second, over the last step.
	speed float64
	// span and far wait for the next sample, and so does jumped, a declared teleport.
	span        float64
	far, jumped bool
	// style is the index of the client that draws it.
	style uint8
	// placed is false while the position is unknown, and hasRot until a rotation has come.
	placed, hasRot bool
	// own is true once the client has moved it by a message of its own.
	own bool
	// fresh is true until the entity has a position to measure the next one against.
	fresh        bool
	isBody, gone bool
	// stamp is the server time, in seconds, for which State holds, and mentioned
	// the number of the last snapshot that gave its position.
	stamp     float64
	mentioned int
	// State is the last that the server sent, in the frame of parent.
	body.State
	resting
	frames

	track   model.Track
	traffic model.Traffic
	// cadence follows the stamps of its positions, of which heard is the last.
	cadence cadence.Cadence
	heard   float64
	gait    gait

	kind, label string
	// owner is a parent whose frame the entity is not in.
	owner string
	// pace is the usual ticks between its samples, in a sparse stream.
	pace      float64
	teleports int64
	// ack is the last input that the server applied, if acked.
	ack         int64
	acked       bool
	born        time.Duration
	spawnPacket int
	body        body.Body
	ease        ease
}

// merge takes the parts of u that describe motion.
func (e *Entity) merge(u *event.Update) {
	for i := range e.Pos {
		if u.Set.Has(event.PartX << i) {
			e.Pos[i] = u.Pos[i]
		}
	}
	if u.Set.Has(event.PartRot) {
		e.Rot, e.hasRot = u.Rot, true
	}
	if u.Set.Has(event.PartVel) {
		e.Vel = u.Vel
	}
	if u.Set.Has(event.PartAngVel) {
		e.AngVel = u.AngVel
	}
}

// Predicts reports whether the client moves e by its own inputs.
func (c *Client) Predicts(e *Entity) bool {
	predict := c.styles[0].predict
	return e.id == c.self && (predict == predictYes || predict == predictAuto && c.player.Active())
}

// UsesBuffer reports whether the client draws e from a buffer.
func (c *Client) UsesBuffer(e *Entity) bool {
	movesOtherwise := e.isBody || e.own || c.Predicts(e)
	return c.styleOf(e).smoothing == buffered && e.placed && !movesOtherwise
}
