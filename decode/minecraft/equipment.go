package minecraft

import "ticktap/model/event"

// maxEquipped is far more than an entity has slots; a packet could repeat them without end.
const maxEquipped = 64

// equipment reads what an entity holds and wears.
func (d *Decoder) equipment() {
	r, e := &d.r, &d.out.equipment
	d.beginItems()
	early := d.readSlots()
	misread := r.failed() || r.left() > 0
	if early {
		misread = r.failed() || len(e.BadSlots) > 0
	}
	if misread && d.rewindItems() {
		early = d.readSlots()
	}
	if early {
		d.finishEarly(e)
	} else {
		d.finish(e)
	}
}

// readSlots reports whether it had to stop early, as it does at an item whose length is unknown.
func (d *Decoder) readSlots() (early bool) {
	r, e := &d.r, &d.out.equipment
	*e = event.Equipment{ID: r.varInt(), Items: e.Items[:0]}
	for more := true; more && !r.failed(); {
		var number int32
		number, more = d.slotNumber()
		s, item := d.item(nil), ""
		if s.count > 0 {
			item = d.version.ItemName(s.id)
		}
		if slot, ok := d.slot(number); ok {
			e.Items = append(e.Items, event.Equipped{Slot: slot, Item: item})
		} else {
			e.BadSlots = append(e.BadSlots, number)
		}
		if !s.whole || len(e.Items)+len(e.BadSlots) == maxEquipped {
			e.Partial = more
			return true
		}
	}
	return false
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
