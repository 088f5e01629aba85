package model

import (
	"encoding/json"

	"ticktap/model/event"
)

// Display is a display entity's transform as the client blends it. Changes that
// have arrived show only once the entity has ticked.
type Display struct {
	// Shown is false before the display's first tick, out of its view range, and at a view range of 0.
	Shown bool `json:"shown"`
	// Partial is true when values may have been missed: in lost traffic, or behind one that couldn't be read.
	Partial bool `json:"partial,omitempty"`

	// Now lies between From and To, at Progress from 0 to 1.
	From     Transform `json:"from"`
	To       Transform `json:"to"`
	Now      Transform `json:"now"`
	Progress float64   `json:"progress"`
	// Duration, Delay and TeleportDuration are in ticks.
	Duration         int             `json:"interpolation_duration"`
	Delay            int             `json:"start_interpolation"`
	TeleportDuration int             `json:"teleport_duration"`
	Billboard        event.Billboard `json:"billboard"`

	// Width and Height are the culling box, which is off if either is 0.
	Width  Measure `json:"width"`
	Height Measure `json:"height"`
	// ViewRange is in units of 64 blocks.
	ViewRange Measure `json:"view_range"`

	// Origin is where the model's origin is drawn in the world: the entity's
	// position plus the translation, turned by its angles or its billboard.
	Origin Point `json:"origin"`

	Packets DisplayPackets `json:"packets"`
}

// Blending reports whether the transform is on its way, or waiting out its delay.
func (d *Display) Blending() bool { return d.Progress < 1 && d.From != d.To }

// DisplayPackets are the numbers of the packets that last set each value, or 0 for a default.
type DisplayPackets struct {
	Delay            int `json:"start_interpolation,omitempty"`
	Duration         int `json:"interpolation_duration,omitempty"`
	TeleportDuration int `json:"teleport_duration,omitempty"`
	Translation      int `json:"translation,omitempty"`
	Scale            int `json:"scale,omitempty"`
	LeftRotation     int `json:"left_rotation,omitempty"`
	RightRotation    int `json:"right_rotation,omitempty"`
	Billboard        int `json:"billboard,omitempty"`
	// Box is the width or the height.
	Box       int `json:"box,omitempty"`
	ViewRange int `json:"view_range,omitempty"`
	Content   int `json:"content,omitempty"`
}

// Transform is an [event.Transform] whose JSON has null for a number that isn't finite.
type Transform event.Transform

// MarshalJSON implements [json.Marshaler].
func (t Transform) MarshalJSON() ([]byte, error) {
	measures := func(values []float64) []Measure {
		all := make([]Measure, len(values))
		for i, v := range values {
			all[i] = Number(v)
		}
		return all
	}
	return json.Marshal(struct {
		Translation   []Measure `json:"translation"`
		Scale         []Measure `json:"scale"`
		LeftRotation  []Measure `json:"left_rotation"`
		RightRotation []Measure `json:"right_rotation"`
	}{measures(t.Translation[:]), measures(t.Scale[:]), measures(t.LeftRotation[:]), measures(t.RightRotation[:])})
}
