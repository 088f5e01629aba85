// Package kind describes each kind of connection in one place. Other packages ask
// a description what a kind has or can do, and don't compare kinds themselves.
package kind

import (
	"fmt"
	"iter"
	"slices"

	"ticktap/decode"
	"ticktap/decode/game"
	"ticktap/decode/mapping"
	"ticktap/decode/message"
	"ticktap/decode/minecraft/protocol"
	"ticktap/model"
	"ticktap/model/snapshot"
	"ticktap/model/vanilla"
	"ticktap/replay/record"
)

// all is the list of kinds. A new one needs a file in this package, and a place here.
var all = []*Kind{&minecraftKind, &webSocketKind, &unrealKind}

// Kind is what differs between kinds of connection. The zero value of a field means
// "doesn't have it" or "can't do it", so a kind gets nothing that it didn't ask for.
type Kind struct {
	Game record.Game
	// Games names the kind in a sentence such as "it is for WebSocket games".
	Games string
	// Start makes the decoder and the world of a new connection. It is nil only for an unknown kind.
	Start func(Setup) (decode.Any, model.World)
	// Title names one connection, and may quote the game. Label names only its game and version.
	Title func(record.Opening, model.Status) string
	Label func(model.Status) string
	// Flags are the analysis flags that have a meaning for this kind, but not for all.
	Flags []string

	// Mapped is true if a mapping, a guess or an external decoder may say how to read its messages.
	Mapped bool
	// AssumedClient is true if the user chooses the client, because the traffic doesn't tell it.
	AssumedClient bool
	// HasLogin is true if a player can connect and still not get into the game.
	HasLogin bool
	// HasTPS is true if the server's ticks a second are expected, and so shown even while unknown.
	HasTPS bool
	// ChildOffsets is true if the wire position of an entity with a parent is relative to it.
	ChildOffsets bool
	// MayBeFlat is true if a game may use only x and y. HasNorth is true if north is towards -z.
	MayBeFlat, HasNorth bool
	// ZUp is true if z is the height, and not y.
	ZUp bool
	// Logged is true if its messages are lines of a log, whose size is no cost to the game.
	Logged bool
	// Types is nil if a game may call its entity types anything.
	Types   *Types
	Packets Packets

	Tuning    Tuning
	Redaction Redaction
	// Serving is nil if a recording can't be played to a real client.
	Serving *Serving
	// ReplayMod is true if a connection can be written for that mod.
	ReplayMod bool
}

// Setup is what a kind may use to start the analysis of a connection.
type Setup struct {
	Opening record.Opening
	Ledger  *model.Ledger
	// Earlier yields the decoders of earlier connections, the latest first.
	Earlier iter.Seq[decode.Any]

	// These are the user's choices, as in replay.Options.
	Client           snapshot.Choice
	Mapping          *mapping.Mapping
	Proto            *message.Proto
	Vixen            game.VixenSetup
	AsVersion        *protocol.Version
	TeleportDuration int
	WhatIf           *vanilla.WhatIf
}

// Types is a fixed set of entity types.
type Types struct {
	Has func(name string) bool
	// Advice is for a user who names another.
	Advice string
}

// Packets are the names that messages can have.
type Packets struct {
	Names func() []string
	// Open is true if a game may have others.
	Open bool
}

// Tuning is which settings 'ticktap tune' varies.
type Tuning int

// The ways to tune.
const (
	NoTuning Tuning = iota
	TuneDisplays
	TuneSnapshotClient
)

// Redaction is the form in which a redacted clip writes the traffic anew.
type Redaction int

// The forms of a redacted clip.
const (
	NoRedaction Redaction = iota
	AsMinecraftPackets
	AsNativeStream
	AsLoggedEvents
)

// Serving is how 'ticktap serve' offers a recording.
type Serving struct {
	// Name is followed by the releases that can join, if the recording has a version.
	Name string
	// Scheme goes before the address that clients join, and Address is the default one.
	Scheme, Address string
}

// Of returns the description of a game. For an unknown game, that has only names, and can do nothing.
func Of(game record.Game) *Kind {
	for _, k := range all {
		if k.Game == game {
			return k
		}
	}
	name := fmt.Sprintf("the unknown kind %q", game)
	return &Kind{
		Game: game, Games: name,
		Title: func(record.Opening, model.Status) string { return name },
		Label: func(model.Status) string { return name },
	}
}

// IdleFlag is a flag that changes nothing for some kind.
type IdleFlag struct {
	Name string
	// For names the games that it is for.
	For string
}

// IdleFlags returns the flags that only other kinds use.
func (k *Kind) IdleFlags() []IdleFlag {
	var idle []IdleFlag
	for _, other := range all {
		for _, name := range other.Flags {
			if !slices.Contains(k.Flags, name) {
				idle = append(idle, IdleFlag{name, other.Games})
			}
		}
	}
	return idle
}
