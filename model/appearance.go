package model

import "ticktap/model/event"

// Stand is how a Minecraft armour stand is set up.
type Stand struct {
	Small       bool            `json:"small"`
	Marker      bool            `json:"marker"`
	Arms        bool            `json:"arms"`
	NoBasePlate bool            `json:"no_base_plate"`
	Pose        event.StandPose `json:"pose"`
}

// Hitbox is the size of a box that stands on an entity's position.
type Hitbox struct {
	Width  Measure `json:"width"`
	Height Measure `json:"height"`
}

// Equipment is what a living Minecraft entity holds and wears.
type Equipment struct {
	// Items has the slots that aren't empty.
	Items []event.Equipped `json:"items"`
	// Partial is true when other slots may have changed behind an item that couldn't be read.
	Partial bool `json:"partial,omitempty"`
}
