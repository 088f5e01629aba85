package event

import (
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// This file holds the events of snapshot streams. Positions are in the game's
// own units, and rates are per second.

// MaxNumber bounds the numbers that a stream's decoder passes on. It keeps whole numbers
// exact and sums of squares finite, and Unix time in milliseconds is well below it.
const MaxNumber = 1e15

// Hello describes a stream. It may come again; zero values change nothing.
type Hello struct {
	TickRate float64 `json:"tick_rate,omitzero"`
	// Self is the id of the local player's entity.
	Self string `json:"self,omitzero"`

	// Client and Settings suggest the client to assume: a preset, and KEY=VALUE pairs joined by commas.
	Client   string `json:"client,omitzero"`
	Settings string `json:"set,omitzero"`
	// Unit is the unit of distance, in the plural.
	Unit string `json:"unit,omitzero"`
	// Quiet streams send nothing while nothing changes, so silence alone isn't starvation.
	Quiet bool `json:"quiet,omitzero"`
	// Sparse streams tell of each entity in messages of its own, which say nothing of the others.
	Sparse bool `json:"sparse,omitzero"`
	// Vixen is true for that engine's own wire, whose client sets its clock by each [RoundTrip].
	Vixen bool `json:"vixen,omitzero"`
	// Decoding says how the stream is read, such as "Colyseus 0.16", and Guessed that this may be wrong.
	Decoding string `json:"decoding,omitzero"`
	Guessed  bool   `json:"guessed,omitzero"`
}

// Kind implements [Event].
func (*Hello) Kind() string { return "hello" }

// RoundTrip is the server's answer to a client that times it.
type RoundTrip struct {
	// Millis is how long the answer took, and Tick the server's as it answered.
	Millis float64 `json:"ms"`
	Tick   float64 `json:"tick"`
}

// Kind implements [Event].
func (*RoundTrip) Kind() string { return "round_trip" }

// StampUnit says what a snapshot's stamp counts.
type StampUnit string

// The units of a stamp.
const (
	// Unstamped snapshots are timed by their arrival.
	Unstamped StampUnit = ""
	Ticks     StampUnit = "tick"
	Millis    StampUnit = "ms"
)

// Snapshot is the server's state at one moment. Entities that it doesn't
// mention are unchanged. All its numbers are finite.
type Snapshot struct {
	Stamp    float64   `json:"stamp"`
	Unit     StampUnit `json:"unit,omitzero"`
	Entities []Update  `json:"entities"`
	Removed  []string  `json:"removed,omitempty"`
	// Own is true if it is the client that says where its own player goes. Stamp and Removed then mean nothing.
	Own bool `json:"own,omitzero"`
}

// Kind implements [Event].
func (*Snapshot) Kind() string { return "snapshot" }

// Parts is a set of an [Update]'s fields.
type Parts uint16

// The parts of an update. Some games send each axis only when it changes.
const (
	PartX Parts = 1 << iota
	PartY
	PartZ
	PartType
	PartLabel
	PartRot
	PartVel
	PartAngVel
	PartParent
	PartTeleport
	PartBody
	PartAck
	PartMode

	PartPos = PartX | PartY | PartZ
)

// Has reports whether any of the given parts is in the set.
func (p Parts) Has(some Parts) bool { return p&some != 0 }

// Update changes the parts of an entity that are in Set. The first one for an id spawns it.
type Update struct {
	ID  string
	Set Parts

	Type, Label string
	// Pos and Rot are relative to the parent, if there is one. Rot has unit length.
	Pos Vec
	Rot Quat
	// RotExcess is the length of the quaternion as it was sent, minus 1. It is 0 where rounding explains it.
	RotExcess float64
	// AngVel is an axis whose length is the rate in radians.
	Vel, AngVel Vec
	// Parent is empty for the world.
	Parent string
	// InWorld comes with a Parent that only owns the entity: Pos stays in the world.
	InWorld bool
	// Teleport counts intended jumps.
	Teleport int64
	// Body is true for an entity that is spring-corrected instead of buffered.
	Body bool
	// Ack is the last input that the server has applied.
	Ack int64
	// Mode is the player's move. Each run of one is a segment; empty is none.
	Mode string
}

const (
	// roundedLength is how far from 1 a quaternion's length may be. Rounding to two decimals, or to 8 bits, makes about half of that.
	roundedLength = 0.02
	// zeroLength is shorter than any quaternion that has a direction.
	zeroLength = 1e-9
)

// SetRotation takes a quaternion of any length. One that is zero is no rotation.
func (u *Update) SetRotation(q Quat) {
	length := math.Sqrt(q[0]*q[0] + q[1]*q[1] + q[2]*q[2] + q[3]*q[3])
	u.Set, u.Rot, u.RotExcess = u.Set|PartRot, q, 0
	switch off := math.Abs(length - 1); {
	case length < zeroLength:
		u.Rot, u.RotExcess = NoRotation, -1
	case off > roundedLength:
		u.RotExcess = length - 1
		fallthrough
	case off > 1e-14: // one of unit length stays as it is, so that a copy of a stream decodes the same
		for i := range q {
			u.Rot[i] /= length
		}
	}
}

// MarshalJSON writes the parts in Set as an entity of the native stream.
func (u Update) MarshalJSON() ([]byte, error) {
	type axes struct {
		X *float64 `json:"x,omitzero"`
		Y *float64 `json:"y,omitzero"`
		Z *float64 `json:"z,omitzero"`
	}
	var pos jsontext.Value
	var err error
	if some := u.Set & PartPos; some == PartPos {
		pos, err = json.Marshal(u.Pos)
	} else if some != 0 {
		pos, err = json.Marshal(axes{ifPart(some, PartX, u.Pos[0]), ifPart(some, PartY, u.Pos[1]), ifPart(some, PartZ, u.Pos[2])})
	}
	if err != nil {
		return nil, err
	}
	for i := range u.Rot {
		u.Rot[i] *= 1 + u.RotExcess
	}
	var parent *string // null for the world
	if u.Parent != "" {
		parent = &u.Parent
	}
	return json.Marshal(struct {
		ID       string         `json:"id"`
		Type     *string        `json:"type,omitzero"`
		Label    *string        `json:"label,omitzero"`
		Pos      jsontext.Value `json:"pos,omitzero"`
		Rot      *Quat          `json:"rot,omitzero"`
		Vel      *Vec           `json:"vel,omitzero"`
		AngVel   *Vec           `json:"angvel,omitzero"`
		Parent   **string       `json:"parent,omitzero"`
		InWorld  bool           `json:"in_world,omitzero"`
		Teleport *int64         `json:"teleport,omitzero"`
		Body     *bool          `json:"body,omitzero"`
		Ack      *int64         `json:"ack,omitzero"`
		Mode     *string        `json:"mode,omitzero"`
	}{
		u.ID, ifPart(u.Set, PartType, u.Type), ifPart(u.Set, PartLabel, u.Label), pos, ifPart(u.Set, PartRot, u.Rot),
		ifPart(u.Set, PartVel, u.Vel), ifPart(u.Set, PartAngVel, u.AngVel), ifPart(u.Set, PartParent, parent), u.InWorld,
		ifPart(u.Set, PartTeleport, u.Teleport), ifPart(u.Set, PartBody, u.Body), ifPart(u.Set, PartAck, u.Ack),
		ifPart(u.Set, PartMode, u.Mode),
	}, jsontext.AllowInvalidUTF8(true))
}

func ifPart[T any](set, part Parts, value T) *T {
	if !set.Has(part) {
		return nil
	}
	return &value
}

// Input is the client sending a numbered input.
type Input struct {
	Number int64 `json:"input"`
	// Pos is where the client predicts that it ends up, if HasPos.
	HasPos bool `json:"has_pos"`
	Pos    Vec  `json:"pos"`
}

// Kind implements [Event].
func (*Input) Kind() string { return "input" }

// Correction is an engine reporting one of its own.
type Correction struct {
	// ID is empty for the local player.
	ID string `json:"id"`
	// How is the engine's word for it, such as "rollback".
	How string `json:"how,omitzero"`
	// HasPos is true when both From and To were given.
	HasPos bool `json:"has_pos"`
	From   Vec  `json:"from"`
	To     Vec  `json:"to"`
}

// Kind implements [Event].
func (*Correction) Kind() string { return "correction" }

// Mark starts a named segment, or ends one when Segment is empty.
type Mark struct {
	Segment string `json:"segment"`
}

// Kind implements [Event].
func (*Mark) Kind() string { return "mark" }
