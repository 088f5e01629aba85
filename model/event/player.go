package event

// This file holds the Minecraft events that concern the local player.

// PlayerTeleport is the server placing the local player, for whatever reason.
type PlayerTeleport struct {
	TeleportID int32 `json:"teleport_id"`
	Pos        Vec   `json:"pos"`
	Vel        Vec   `json:"vel"`
	Look
	Relative Relative `json:"relative"`
}

// Kind implements [Event].
func (*PlayerTeleport) Kind() string { return "player_teleport" }

// PlayerTurn is the server turning the local player.
type PlayerTurn struct {
	Look
	Relative Relative `json:"relative"`
}

// Kind implements [Event].
func (*PlayerTurn) Kind() string { return "player_turn" }

// Confirm is the client acknowledging a [PlayerTeleport].
type Confirm struct {
	TeleportID int32 `json:"teleport_id"`
	// HasPos is true where the client says where it ended up.
	HasPos bool `json:"has_pos"`
	Pos    Vec  `json:"pos"`
	Look
}

// Kind implements [Event].
func (*Confirm) Kind() string { return "confirm" }

// PlayerMove is the client reporting its own movement.
type PlayerMove struct {
	HasPos  bool `json:"has_pos"`
	HasLook bool `json:"has_look"`
	Pos     Vec  `json:"pos"`
	Look
	OnGround bool `json:"on_ground"`
}

// Kind implements [Event].
func (*PlayerMove) Kind() string { return "player_move" }

// VehicleMove places the vehicle that the local player steers. From the client
// it is a report; from the server it is a correction.
type VehicleMove struct {
	Pos Vec `json:"pos"`
	Look
	OnGround bool `json:"on_ground"`
}

// Kind implements [Event].
func (*VehicleMove) Kind() string { return "vehicle_move" }
