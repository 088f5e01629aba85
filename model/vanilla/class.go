package vanilla

import (
	"strings"

	"ticktap/model/event"
)

// class groups the entity types that the client moves in the same way.
type class uint8

const (
	// simulated entities run their own physics on the client. Without the
	// world's blocks, where they are drawn can't be known.
	simulated class = iota
	// fixed entities are put where the server says, and stay there.
	fixed
	living
	boat
	minecart
	display
)

func classOf(t *event.EntityType) class {
	name := t.Name
	switch name {
	case "block_display", "item_display", "text_display":
		return display
	case "shulker", "item_frame", "glow_item_frame", "painting", "leash_knot", "end_crystal", "marker",
		"interaction", "lightning_bolt", "area_effect_cloud", "evoker_fangs", "ominous_item_spawner":
		return fixed
	}
	switch {
	case t.Living:
		return living
	case strings.HasSuffix(name, "boat") || strings.HasSuffix(name, "raft"):
		return boat
	case strings.HasSuffix(name, "minecart"):
		return minecart
	}
	return simulated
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
