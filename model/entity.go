package model

import (
	"encoding/json"
	"math"
	"time"

	"ticktap/model/event"
)

// State says how an entity's drawn position came about.
type State string

// The states of an entity.
const (
	Idle         State = "idle"
	Interpolated State = "interpolated"
	Extrapolated State = "extrapolated"
	Starved      State = "starved"
	Snapped      State = "snapped"
	Correcting   State = "correcting"
	Unresolved   State = "unresolved"
	// Unknown is for a source that has no positions at this moment.
	Unknown State = "unknown"
)

// Point is a position that may be unknown. In JSON it is three numbers or null.
type Point struct {
	event.Vec
	Known bool
}

// At returns the point at v, which is unknown if v isn't finite.
func At(v event.Vec) Point {
	if !Number(v[0] + v[1] + v[2]).Known {
		return Point{}
	}
	return Point{v, true}
}

// MarshalJSON implements [json.Marshaler].
func (p Point) MarshalJSON() ([]byte, error) {
	if !p.Known {
		return []byte("null"), nil
	}
	return json.Marshal(p.Vec)
}

// Measure is a number that may be unknown. In JSON it is a number or null.
type Measure struct {
	Value float64
	Known bool
}

// Number returns the measure v, which is unknown if v isn't finite.
func Number(v float64) Measure {
	if math.Abs(v) <= math.MaxFloat64 {
		return Measure{v, true}
	}
	return Measure{}
}

// MarshalJSON implements [json.Marshaler].
func (m Measure) MarshalJSON() ([]byte, error) {
	if !m.Known {
		return []byte("null"), nil
	}
	return json.Marshal(m.Value)
}

// Entity is one entity at one moment. Its strings come from the game and may
// hold anything.
type Entity struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	UUID string `json:"uuid,omitempty"`
	// Label is a name, a display's text, or an item's model or kind.
	Label string `json:"label,omitempty"`
	// Item is the kind of a Minecraft item whose model or given name labels it.
	Item string `json:"item,omitempty"`
	// Parent is the entity that this one rides or is attached to.
	Parent string `json:"parent,omitempty"`
	// Local is true for the player whose connection this is.
	Local bool  `json:"local,omitempty"`
	State State `json:"state"`

	// Wire is where the server last said the entity is.
	Wire Point `json:"wire"`
	// Drawn is where the client shows it, in the world.
	Drawn Point `json:"drawn"`
	// Seen is where the real client last said that it drew it, SeenAgeMS ago.
	Seen      Point   `json:"seen,omitzero"`
	SeenAgeMS Measure `json:"seen_age_ms,omitzero"`
	// Predicted is where it is heading next tick.
	Predicted Point `json:"predicted"`
	// Error is how far the last position landed from its prediction.
	Error Measure `json:"error"`
	// Speed is in units a second, from the last two positions on the wire.
	Speed Measure `json:"speed"`
	// Yaw and Pitch are the drawn angles, in degrees.
	Yaw   Measure `json:"yaw"`
	Pitch Measure `json:"pitch"`
	// HeadYaw is that of a Minecraft player or mob, whose head turns on its own.
	HeadYaw Measure `json:"head_yaw,omitzero"`
	// Rot is the drawn rotation in the world, for games that send one.
	Rot *event.Quat `json:"rot,omitempty"`
	// Depth is the number of ticks of motion that the client has in hand.
	Depth Measure `json:"depth"`
	// Motion says in a few words how the client moves this entity.
	Motion string `json:"motion"`
	// ClientPredicts is true if the client moves it ahead of the server. Depth is then the replay depth.
	ClientPredicts bool `json:"-"`

	// FrozenMS sums its freezes, and LargestJump is the longest of its jumps. Judder is how much its
	// speed has changed from tick to tick, as a share of that speed. All are for its life so far.
	FrozenMS    Measure `json:"frozen_ms"`
	LargestJump Measure `json:"largest_jump"`
	Judder      Measure `json:"judder"`

	// Box is its shape in the world, as drawn. It is nil if that isn't known.
	Box *Box `json:"box"`

	// Display is the blend of a Minecraft display entity.
	Display *Display `json:"display,omitempty"`
	// These are Minecraft's too. Hitbox is given for armour stands and interactions, whose data sets it.
	Invisible bool       `json:"invisible,omitempty"`
	Stand     *Stand     `json:"stand,omitempty"`
	Hitbox    *Hitbox    `json:"hitbox,omitempty"`
	Equipment *Equipment `json:"equipment,omitempty"`

	// Updates counts the positions received. The last came in packet LastPacket, at LastAt.
	Updates    int           `json:"updates"`
	LastPacket int           `json:"last_packet"`
	LastAt     time.Duration `json:"-"`
	// Start is its first position on the wire, and Roamed the furthest that it has been from there.
	Start  event.Vec `json:"-"`
	Roamed float64   `json:"-"`
	// SpawnPacket and ParentPacket are the packets that made it, and that gave it its parent.
	SpawnPacket  int `json:"spawn_packet,omitempty"`
	ParentPacket int `json:"parent_packet,omitempty"`
	// Traffic is what has been sent about the entity in the time since its spawn, Age.
	Traffic
	Age time.Duration `json:"-"`
}
