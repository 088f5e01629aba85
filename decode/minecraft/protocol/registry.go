package protocol

import (
	"slices"
	"strconv"

	"ticktap/model/event"
)

// entity is an entity type and the metadata fields that we read on it.
type entity struct {
	event.EntityType
	fields []Field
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

// ItemName returns the name of an item, or "item_N" if it isn't listed.
func (v *Version) ItemName(id int32) string {
	if name := at(v.items, id); name != "" {
		return name
	}
	return "item_" + strconv.Itoa(int(id))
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
