package protocol

import (
	"slices"
	"strconv"
	"sync"

	"ticktap/decode/minecraft/internal/shape"
	"ticktap/model/event"
)

// entity is an entity type and the metadata fields that we read on it.
type entity struct {
	event.EntityType
	fields []Field
	// unread are the fields of which only the type is checked, and complete is true if the table lists the type's last field.
	unread   []Field
	complete bool
}

// IsLiving reports whether the type with an id is listed, and living.
func (v *Version) IsLiving(id int32) bool {
	e := at(v.entities, id)
	return e != nil && e.Living
}

// EntityType returns the type with an id. One that isn't listed is marked as modded.
func (v *Version) EntityType(id int32) *event.EntityType {
	if e := at(v.entities, id); e != nil {
		return &e.EntityType
	}
	return &event.EntityType{Name: "unknown_" + strconv.Itoa(int(id)), Modded: true}
}

// EntityTypeID returns the id of an entity type.
func (v *Version) EntityTypeID(name string) (int32, bool) {
	i := slices.IndexFunc(v.entities, func(e *entity) bool { return e.Name == name })
	return int32(i), i >= 0
}

// objectTypes are the types of the object packet before 1.14. minecraft-data's lists of them have mistakes.
var objectTypes = map[uint8]string{
	1: "boat", 2: "item", 3: "area_effect_cloud", 10: "minecart", 50: "tnt", 51: "end_crystal", 60: "arrow", 61: "snowball",
	62: "egg", 63: "fireball", 64: "small_fireball", 65: "ender_pearl", 66: "wither_skull", 67: "shulker_bullet",
	68: "llama_spit", 70: "falling_block", 71: "item_frame", 72: "eye_of_ender", 73: "potion", 75: "experience_bottle",
	76: "firework_rocket", 77: "leash_knot", 78: "armor_stand", 79: "evoker_fangs", 90: "fishing_bobber",
	91: "spectral_arrow", 93: "dragon_fireball", 94: "trident",
}

// ObjectType returns the entity type of an object. That of a modded one isn't listed.
func (v *Version) ObjectType(object uint8) int32 {
	if id, ok := v.EntityTypeID(objectTypes[object]); ok {
		return id
	}
	const beyond = 1000
	return beyond + int32(object)
}

// ItemName returns the name of an item, or "item_N" if it isn't listed.
func (v *Version) ItemName(id int32) string {
	if name := at(v.items, id); name != "" {
		return name
	}
	if name := at(numberedItems(), id); name != "" {
		return name
	}
	return "item_" + strconv.Itoa(int(id))
}

// numberedItems spares an allocation for each item of a release whose names we lack.
var numberedItems = sync.OnceValue(func() []string {
	names := make([]string, 2048) // more than the game has
	for id := range names {
		names[id] = "item_" + strconv.Itoa(id)
	}
	return names
})

// component is a kind of data that an item may carry.
type component struct {
	name   string
	layout shape.Shape
}

// Component returns the name and layout of the item component with an id, if it is listed.
func (v *Version) Component(id int32) (name string, layout shape.Shape, listed bool) {
	c := at(v.components, id)
	return c.name, c.layout, c.name != ""
}

// ComponentID returns the id of an item component.
func (v *Version) ComponentID(name string) (int32, bool) {
	i := slices.IndexFunc(v.components, func(c component) bool { return c.name == name })
	return int32(i), i >= 0
}

// ItemID returns the id of an item.
func (v *Version) ItemID(name string) (int32, bool) { return index(v.items, name) }

// block is a run of block states with one name.
type block struct {
	name string
	// end is the first state of the next block.
	end, defaultState int32
}

// BlockName returns the block that a state belongs to, or "block_N" if it isn't listed.
func (v *Version) BlockName(state int32) string {
	i, _ := slices.BinarySearchFunc(v.blocks, state, func(b block, state int32) int {
		if b.end <= state {
			return -1
		}
		return 1
	})
	if state < 0 || i == len(v.blocks) {
		return "block_" + strconv.Itoa(int(state))
	}
	return v.blocks[i].name
}

// BlockState returns the default state of a block.
func (v *Version) BlockState(name string) (int32, bool) {
	for _, b := range v.blocks {
		if b.name == name {
			return b.defaultState, true
		}
	}
	return 0, false
}
