package model

import (
	"slices"
	"time"
)

// maxTeleports bounds the list of teleports: a camera plugin may send one every tick.
const maxTeleports = 1000

// TeleportKind says why the server placed the local player.
type TeleportKind string

// The kinds of teleport.
const (
	TeleportJoin     TeleportKind = "join"
	TeleportRespawn  TeleportKind = "respawn"
	TeleportMount    TeleportKind = "mount"
	TeleportDismount TeleportKind = "dismount"
	// TeleportResend repeats one that the client had not confirmed.
	TeleportResend TeleportKind = "resend"
	// TeleportCommand follows a command from the player.
	TeleportCommand TeleportKind = "command"
	// TeleportOther is any other. Where corrections are unknown, it may be one.
	TeleportOther TeleportKind = "teleport"
)

// Teleport is the server placing the local player on purpose.
type Teleport struct {
	At   time.Duration
	Kind TeleportKind
	// From is where the client had the player, and To where it was put.
	From, To Point
	Distance Measure
	Packet   int
}

// Teleported lists an intended teleport.
func (l *Ledger) Teleported(t Teleport) {
	// Clones share the array, so entries are never moved or changed.
	l.teleports = append(l.teleports[max(0, len(l.teleports)+1-maxTeleports):], t)
}

// Teleports returns the latest intended teleports, oldest first. The caller must not change them.
func (l *Ledger) Teleports() []Teleport { return slices.Clip(l.teleports) }
