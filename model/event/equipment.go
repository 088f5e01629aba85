package event

import "strconv"

// EquipmentSlot is where a living entity holds or wears an item.
type EquipmentSlot int32

var slotNames = [...]string{"mainhand", "offhand", "feet", "legs", "chest", "head", "body", "saddle"}

// EquipmentSlots is the number of slots in the newest version.
const EquipmentSlots = len(slotNames)

// MarshalText returns the slot's name in commands, or else its number.
func (s EquipmentSlot) MarshalText() ([]byte, error) {
	if s < 0 || int(s) >= EquipmentSlots {
		return strconv.AppendInt(nil, int64(s), 10), nil
	}
	return []byte(slotNames[s]), nil
}

// Equipped is the item in one slot.
type Equipped struct {
	Slot EquipmentSlot `json:"slot"`
	// Item is empty for an empty slot.
	Item string `json:"item"`
}

// Equipment changes some of a living entity's slots.
type Equipment struct {
	ID    int32      `json:"id"`
	Items []Equipped `json:"items"`
	// BadSlots are the numbers of the slots that the version lacks, which make the client throw. They are left out of Items.
	BadSlots []int32 `json:"bad_slots,omitempty"`
	// Partial is true when the last item's components hid further slots.
	Partial bool `json:"partial,omitzero"`
}

// Kind implements [Event].
func (*Equipment) Kind() string { return "equipment" }
