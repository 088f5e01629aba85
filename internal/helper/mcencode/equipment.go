package mcencode

import (
	pk "github.com/Tnze/go-mc/net/packet"

	"ticktap/model/event"
)

// equipment writes the bad slots first, because a partial list ends at the item whose components hide the rest.
func (w *writer) equipment(e *event.Equipment) string {
	const another, lastSlot = 0x80, 0x7f
	var items []event.Equipped
	for _, number := range e.BadSlots {
		// No version has the last slot, so it stands for those that don't fit, or that are bad only in 1.8.
		if number <= 5 || number > lastSlot {
			number = lastSlot
		}
		items = append(items, event.Equipped{Slot: event.EquipmentSlot(number)})
	}
	items = append(items, e.Items...)
	w.refuse(len(items) == 0, "equipment with no slot")
	w.refuse(e.Partial && !w.layout.ItemComponents, "slots that were never read")

	w.put(pk.VarInt(e.ID))
	for i, item := range items {
		slot, last := pk.UnsignedByte(item.Slot), i == len(items)-1
		if !last || e.Partial {
			slot |= another
		}
		w.put(slot)
		w.item(item.Item, "", 1, last && e.Partial)
	}
	return "entity_equipment"
}
