package snapshot

import "ticktap/model/snapshot/internal/client"

// Choice is a preset and changes to it. The zero value leaves both to the stream.
type Choice struct {
	choice client.Choice
	lean   bool
}

// Lean returns c for a world that only measures its smoothness and hard snaps, to compare settings. Most rules don't run in it.
func (c Choice) Lean() Choice { return Choice{c.choice, true} }

// Presets returns the names of the clients that can be assumed.
func Presets() []string { return client.Presets() }

// Keys returns the names of the settings.
func Keys() []string { return client.Keys() }

// Choose checks a preset's name, which may be empty, and changes of the form KEY=VALUE.
func Choose(preset string, changes []string) (Choice, error) { return Choice{}.With(preset, changes) }

// With returns c with another preset, unless that is empty, and further changes.
func (c Choice) With(preset string, changes []string) (Choice, error) {
	changed, err := c.choice.With(preset, changes)
	return Choice{changed, c.lean}, err
}

// Words returns the preset and the changes that make c.
func (c Choice) Words() (preset string, changes []string) { return c.choice.Words() }

// ForType makes a KEY=VALUE hold for one type of entity only, unless that is empty. The key "client" then names a preset.
func ForType(kind, setting string) string { return client.ForType(kind, setting) }

// SplitType is the reverse of [ForType].
func SplitType(setting string) (kind, rest string) { return client.SplitType(setting) }

// NoType is the type of an entity until the game gives one.
const NoType = client.NoType

// TypePreset names the client of one type of entity, or of all the others if Type is empty.
type TypePreset struct{ Type, Preset string }

// Presets returns the clients that w assumes.
func (w *World) Presets() (all []TypePreset) {
	for kind, preset := range w.env.client.Presets() {
		all = append(all, TypePreset{kind, preset})
	}
	return all
}
