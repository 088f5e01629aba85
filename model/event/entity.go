package event

// This file holds the Minecraft events that move entities. Positions are in
// blocks, velocities in blocks a tick, and angles in degrees.

import "github.com/google/uuid"

// EntityType is a kind of Minecraft entity. Values are shared and never change.
type EntityType struct {
	// Name has no namespace, as in "item_display". A modded type is "unknown_N".
	Name string
	// Living is true for players, mobs and armour stands.
	Living bool
	// Modded is true for a type that the version's table doesn't list.
	Modded        bool
	Width, Height float64
}

// MarshalText returns the type's name.
func (t *EntityType) MarshalText() ([]byte, error) { return []byte(t.Name), nil }

// Look is the way an entity faces.
type Look struct {
	Yaw   float64 `json:"yaw"`
	Pitch float64 `json:"pitch"`
}

// Relative says which parts of a teleport add to the present values.
type Relative uint16

// The parts of a teleport that can be relative.
const (
	RelativeX Relative = 1 << iota
	RelativeY
	RelativeZ
	RelativeYaw
	RelativePitch
	RelativeVelX
	RelativeVelY
	RelativeVelZ
	// RelativeTurnVel turns the old velocity by the change in view.
	RelativeTurnVel
)

// Spawn adds an entity, replacing any other with its id.
type Spawn struct {
	ID   int32       `json:"id"`
	UUID uuid.UUID   `json:"uuid"`
	Type *EntityType `json:"type"`
	Pos  Vec         `json:"pos"`
	Vel  Vec         `json:"vel"`
	Look
	HeadYaw float64 `json:"head_yaw"`
	// Data means something else for each type, such as a falling block's state.
	Data int32 `json:"data,omitzero"`
}

// Kind implements [Event].
func (*Spawn) Kind() string { return "spawn" }

// Delta is a relative move in 1/4096 block. An axis of 0 keeps its exact value.
type Delta [3]int32

// DeltaScale is the number of delta units in a block.
const DeltaScale = 4096

// DeltaStep is one leg of a stepped move, relative to the leg before.
type DeltaStep struct {
	Delta Delta `json:"delta"`
	Ticks int   `json:"ticks"`
}

// Move shifts an entity from its base position, turns it, or both.
type Move struct {
	ID      int32 `json:"id"`
	HasPos  bool  `json:"has_pos"`
	HasLook bool  `json:"has_look"`
	// Delta is the whole move. It is unused when there are Steps.
	Delta Delta       `json:"delta"`
	Steps []DeltaStep `json:"steps,omitempty"`
	Look
	OnGround bool `json:"on_ground"`
}

// Kind implements [Event].
func (*Move) Kind() string { return "move" }

// Teleport gives an entity a new target. Newer clients leave the base of
// relative moves alone.
type Teleport struct {
	ID  int32 `json:"id"`
	Pos Vec   `json:"pos"`
	Vel Vec   `json:"vel"`
	Look
	Relative Relative `json:"relative"`
	OnGround bool     `json:"on_ground"`
}

// Kind implements [Event].
func (*Teleport) Kind() string { return "teleport" }

// PathStep is one leg of an absolute path.
type PathStep struct {
	Pos   Vec `json:"pos"`
	Ticks int `json:"ticks"`
}

// Sync states an entity's position and makes it the base of relative moves.
type Sync struct {
	ID int32 `json:"id"`
	// Pos is the last of the Steps, if there are any.
	Pos   Vec        `json:"pos"`
	Steps []PathStep `json:"steps,omitempty"`
	Look
	OnGround bool `json:"on_ground"`
}

// Kind implements [Event].
func (*Sync) Kind() string { return "sync" }

// CartStep is one leg of an experimental minecart's path.
type CartStep struct {
	Pos Vec `json:"pos"`
	Vel Vec `json:"vel"`
	Look
	Weight float64 `json:"weight"`
}

// CartPath is played over three ticks, which its steps share by weight.
type CartPath struct {
	ID    int32      `json:"id"`
	Steps []CartStep `json:"steps"`
}

// Kind implements [Event].
func (*CartPath) Kind() string { return "cart_path" }

// Velocity sets an entity's velocity.
type Velocity struct {
	ID  int32 `json:"id"`
	Vel Vec   `json:"vel"`
}

// Kind implements [Event].
func (*Velocity) Kind() string { return "velocity" }

// HeadTurn turns the head of a living entity.
type HeadTurn struct {
	ID  int32   `json:"id"`
	Yaw float64 `json:"yaw"`
}

// Kind implements [Event].
func (*HeadTurn) Kind() string { return "head_turn" }

// Passengers replaces a vehicle's whole list of riders.
type Passengers struct {
	ID     int32   `json:"id"`
	Riders []int32 `json:"riders"`
}

// Kind implements [Event].
func (*Passengers) Kind() string { return "passengers" }

// Remove takes entities out of the world.
type Remove struct {
	IDs []int32 `json:"ids"`
}

// Kind implements [Event].
func (*Remove) Kind() string { return "remove" }

// Pickup takes from an item or arrow, which goes without a [Remove] once it is used up.
type Pickup struct {
	ID        int32 `json:"id"`
	Collector int32 `json:"collector"`
	Count     int   `json:"count"`
}

// Kind implements [Event].
func (*Pickup) Kind() string { return "pickup" }
