// Package model describes what a game client believes and draws. Its
// subpackages recompute that from events, one for each kind of client.
//
// Models are deterministic: time comes from the events, and asking about a
// moment never changes what follows.
package model

import (
	"time"

	"ticktap/model/event"
)

// World is one client's view of the game.
type World interface {
	// Apply takes the next packet. Times never go back.
	Apply(p *event.Packet)
	// Advance runs the client up to now. All earlier packets must have been applied.
	Advance(now time.Duration)
	// Forget follows lost traffic: positions are unknown until they are stated again.
	Forget()
	// End follows the last packet, and settles what was waiting for more evidence.
	End()
	// Entities appends all entities as drawn now to dst, in a stable order.
	// It leaves out their Display and Box, which a screen needs for only one.
	Entities(dst []Entity) []Entity
	// Entity returns one entity as drawn now.
	Entity(id string) (Entity, bool)
	// Status describes the client now.
	Status() Status
	// Clone returns an independent copy that writes to ledger.
	Clone(ledger *Ledger) World
}

// Status describes a client at one moment.
type Status struct {
	// Protocol and Version are Minecraft's; Version is empty when it is unknown.
	Protocol int
	Version  string
	// Client names the client whose behaviour is assumed.
	Client string
	// Assumes gives that client's settings in words, where it has any.
	Assumes string
	// Decoding says how a WebSocket game is read, where that isn't the native
	// stream, and Guessed that ticktap worked it out by itself.
	Decoding string
	Guessed  bool
	// Player is the local player's name, and Self its entity id. Either may be empty.
	Player, Self string
	// Place is the dimension or room.
	Place string
	// Unit is the unit of distance, in the plural.
	Unit string
	// Tick is the length of a tick.
	Tick time.Duration
	// TPS is the server's ticks a second, where the game tells.
	TPS Measure
	// Note says how to read the figures, and CountsFrom is when they start if that is after the connection did.
	Note       string
	CountsFrom time.Duration
	// Entities is the number of entities in the world.
	Entities int
	// Bytes estimates the memory that a clone of the world takes.
	Bytes int
}
