package minecraft

import "ticktap/model/event"

// maxEquipped is far more than an entity has slots; a packet could repeat them without end.
const maxEquipped = 64

// equipment reads what an entity holds and wears, until the end or an item whose length is unknown.
func (d *Decoder) equipment() {
	r, e := &d.r, &d.out.equipment
	*e = event.Equipment{ID: r.varInt(), Items: e.Items[:0]}
	for more := true; more && !r.failed(); {
		var number int32
		number, more = d.slotNumber()
		id, count, whole := d.item()
		item := ""
		if count > 0 {
			item = d.version.ItemName(id)
		}
		if slot, ok := d.slot(number); ok {
			e.Items = append(e.Items, event.Equipped{Slot: slot, Item: item})
		} else {
			e.BadSlots = append(e.BadSlots, number)
		}
		if !whole || len(e.Items)+len(e.BadSlots) == maxEquipped {
			e.Partial = more
			d.finishEarly(e)
			return
		}
	}
	d.finish(e)
}

// slotNumber reads what comes before an item, and reports whether another item follows it.
func (d *Decoder) slotNumber() (number int32, more bool) {
	const another = 0x80
	switch {
	case d.layout.EquipmentLists:
		b := d.r.u8()
		return int32(b &^ another), b&another != 0
	case d.layout.FixedPoint:
		return int32(int16(d.r.u16())), false
	}
	return d.r.varInt(), false
}

// slot returns the slot with a number, if the version has it.
func (d *Decoder) slot(number int32) (event.EquipmentSlot, bool) {
	const offhand, head, body, saddle = 1, 5, 6, 7
	if d.layout.FixedPoint && number >= offhand {
		number++ // 1.8 has none
	}
	has := number >= 0 && number <= head || number == body && d.layout.BodySlot || number == saddle && d.layout.SaddleSlot
	return event.EquipmentSlot(number), has
}
