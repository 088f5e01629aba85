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
type Entity struct {
	id, kind, label string
	key             slot.Key
	// State is the last that the server sent, in the frame of parent.
	body.State
	parent string
	// owner is a parent whose frame the entity is not in.
	owner string
	// pace is the usual ticks between its samples, in a sparse stream.
	pace      float64
	teleports int64
	// placed is false while the position is unknown, and hasRot until a rotation has come.
	placed, hasRot bool
	// ack is the last input that the server applied, if acked.
	ack   int64
	acked bool
	// own is true once the client has moved it by a message of its own.
	own bool
	// fresh is true until the entity has a position to measure the next one against.
	fresh bool
	// jumped is a declared teleport that no sample has taken yet.
	jumped bool
	// far and span wait for the next sample likewise.
	far  bool
	span float64
	gone bool
	// stamp is the server time, in seconds, for which State holds, and mentioned
	// the number of the last snapshot that gave its position.
	stamp     float64
	mentioned int
	// cadence follows the stamps of its positions, of which heard is the last.
	cadence cadence.Cadence
	heard   float64
	gait    gait
	// speed is in units a second, over the last step.
	speed       float64
	track       model.Track
	traffic     model.Traffic
	born        time.Duration
	spawnPacket int

	// style is the index of the client that draws it.
	style  uint8
	buffer buffer
	isBody bool
	body   body.Body
	ease   ease

	frames
	resting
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
