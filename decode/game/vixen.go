package game

import (
	"ticktap/decode"
	"ticktap/decode/internal/vixen"
	"ticktap/replay/record"
)

type (
	// Components describes a Vixen game's replicated types.
	Components = vixen.Components
	// VixenSetup is what a Vixen game's wire doesn't say.
	VixenSetup = vixen.Setup
	// TickFit finds a Vixen server's tick rate.
	TickFit = vixen.Fit
)

// ParseComponents reads a components file.
func ParseComponents(text string) (*Components, error) { return vixen.ParseComponents(text) }

// VixenNames returns the names of Vixen's packets.
func VixenNames() []string { return vixen.Names() }

// PrecedesVixen reports whether a connection's first messages, such as this one, leave open if it is Vixen's.
func PrecedesVixen(m *record.Record) bool { return vixen.Precedes(m) }

// BeginsVixen reports whether the first message after those shows that it is.
func BeginsVixen(m *record.Record) bool { return vixen.Begins(m) }

// SetVixen says how to read the connection if it turns out to be Vixen's.
func (d *Decoder) SetVixen(s VixenSetup) { d.vixen = s }

// IsVixen reports whether it has.
func (d *Decoder) IsVixen() bool {
	_, ok := decode.As[*vixen.Decoder](d.inner)
	return ok
}

// mayBeVixen is false if the user has said how to read the game.
func (d *Decoder) mayBeVixen() bool {
	return !d.opening.External && (d.mapping == nil || d.mapping.Guessed)
}
