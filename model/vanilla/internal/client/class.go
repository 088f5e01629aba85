package client

import (
	"strings"

	"ticktap/model/event"
)

// Class groups the entity types that the client moves in the same way.
type Class uint8

// The classes.
const (
	// Simulated entities run their own physics on the client. Without the
	// world's blocks, where they are drawn can't be known.
	Simulated Class = iota
	// Fixed entities are put where the server says, and stay there.
	Fixed
	Living
	Boat
	Minecart
	Display
)

func classOf(t *event.EntityType) Class {
	name := t.Name
	switch name {
	case "block_display", "item_display", "text_display":
		return Display
	case "shulker", "item_frame", "glow_item_frame", "painting", "leash_knot", "end_crystal", "marker",
		"interaction", "lightning_bolt", "area_effect_cloud", "evoker_fangs", "ominous_item_spawner":
		return Fixed
	}
	switch {
	case t.Living:
		return Living
	case strings.HasSuffix(name, "boat") || strings.HasSuffix(name, "raft"):
		return Boat
	case strings.HasSuffix(name, "minecart"):
		return Minecart
	}
	return Simulated
}

// queueTicks is the length of a plain step in the step queue: the type's update interval.
func queueTicks(t *event.EntityType) int {
	switch t.Name {
	case "player", "mannequin", "allay":
		return 2
	}
	return livingGlide
}

// playerType stands in for the local player's type, which no packet states.
var playerType = &event.EntityType{Name: "player", Living: true, Width: 0.6, Height: 1.8}
