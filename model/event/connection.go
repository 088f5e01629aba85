package event

// This file holds the Minecraft events that concern a whole connection.

import "github.com/google/uuid"

// Handshake names the client's version. It comes before any other Minecraft
// event, also from sources that hold no handshake packet.
type Handshake struct {
	Protocol int `json:"protocol"`
	// Version is the release's name, or empty when the protocol is unknown.
	Version string `json:"version"`
	// Assumed is the protocol of Version, if the user named that in place of the real one.
	Assumed int `json:"assumed,omitzero"`
}

// Kind implements [Event].
func (*Handshake) Kind() string { return "handshake" }

// Login is the server accepting the local player.
type Login struct {
	UUID uuid.UUID `json:"uuid"`
	Name string    `json:"name"`
}

// Kind implements [Event].
func (*Login) Kind() string { return "login" }

// Join starts play in an empty world.
type Join struct {
	// ID is the local player's entity.
	ID        int32  `json:"id"`
	Dimension string `json:"dimension"`
}

// Kind implements [Event].
func (*Join) Kind() string { return "join" }

// Respawn empties the world if the dimension is another one.
type Respawn struct {
	Dimension string `json:"dimension"`
}

// Kind implements [Event].
func (*Respawn) Kind() string { return "respawn" }

// Reconfigure sends the client back to the configuration phase, which empties the world.
type Reconfigure struct{}

// Kind implements [Event].
func (*Reconfigure) Kind() string { return "reconfigure" }

// Bundle opens or closes a group of packets that the client applies at once.
// Decoders hold the content back and release it just before the closing event.
type Bundle struct {
	Open bool `json:"open"`
}

// Kind implements [Event].
func (*Bundle) Kind() string { return "bundle" }

// GameTime is the server's own count of ticks.
type GameTime struct {
	Ticks int64 `json:"ticks"`
}

// Kind implements [Event].
func (*GameTime) Kind() string { return "game_time" }

// TickRate changes how fast the client ticks.
type TickRate struct {
	Rate   float64 `json:"rate"`
	Frozen bool    `json:"frozen"`
}

// Kind implements [Event].
func (*TickRate) Kind() string { return "tick_rate" }

// TickStep lets a frozen world run for some ticks.
type TickStep struct {
	Ticks int `json:"ticks"`
}

// Kind implements [Event].
func (*TickStep) Kind() string { return "tick_step" }

// TickEnd is the client saying that it has just ticked.
type TickEnd struct{}

// Kind implements [Event].
func (*TickEnd) Kind() string { return "tick_end" }

// Chunk loads or unloads a column of the world. Entities outside loaded ones don't tick.
type Chunk struct {
	X      int32 `json:"x"`
	Z      int32 `json:"z"`
	Loaded bool  `json:"loaded"`
}

// Kind implements [Event].
func (*Chunk) Kind() string { return "chunk" }

// Profile is an entry of the player list.
type Profile struct {
	UUID uuid.UUID `json:"uuid"`
	// Name is empty when the entry is being removed.
	Name string `json:"name,omitzero"`
}

// PlayerList adds or removes entries of the player list.
type PlayerList struct {
	Players []Profile `json:"players"`
	Remove  bool      `json:"remove,omitzero"`
}

// Kind implements [Event].
func (*PlayerList) Kind() string { return "player_list" }

// Probe is a ping or keep-alive from the server, or the client's answer to one.
type Probe struct {
	Token     int64 `json:"token"`
	KeepAlive bool  `json:"keep_alive,omitzero"`
	Answer    bool  `json:"answer,omitzero"`
}

// Kind implements [Event].
func (*Probe) Kind() string { return "probe" }

// Command is a chat command that the player sent. Arguments are left out.
type Command struct {
	Name string `json:"name"`
}

// Kind implements [Event].
func (*Command) Kind() string { return "command" }

// Transfer sends the client to another server.
type Transfer struct {
	Host string `json:"host"`
	Port int    `json:"port"`
}

// Kind implements [Event].
func (*Transfer) Kind() string { return "transfer" }

// Disconnect is the server ending the connection.
type Disconnect struct {
	Reason string `json:"reason"`
}

// Kind implements [Event].
func (*Disconnect) Kind() string { return "disconnect" }

// LostPlayerID is what some versions of ReplayMod left in a [Join] in place of the player's id.
const LostPlayerID = -1789435
