package minecraft

import (
	"fmt"
	"testing"

	"ticktap/decode/minecraft/protocol"
)

// named sends a play packet from the server by its name.
func (l *link) named(name, body string) []seen {
	id, _ := l.d.version.PacketID(protocol.Play, s2c, name)
	return l.send(s2c, fmt.Sprintf("%02x %s", id, body))
}

func TestEquipmentSlotsByVersion(t *testing.T) {
	for number, want := range map[uint64]string{
		766: `{"items":[{"slot":"body","item":""}],"bad_slots":[7,8]}`,
		769: `{"items":[{"slot":"body","item":""}],"bad_slots":[7,8]}`,
		777: `{"items":[{"slot":"body","item":""},{"slot":"saddle","item":""}],"bad_slots":[8]}`,
	} {
		expect(t, playing(t, number).named("entity_equipment", "07 86 00 87 00 08 00"), want)
	}
}

func TestUnknownComponentsHideOnlyLaterSlots(t *testing.T) {
	const stone = "01 01 01 00 7f 05"
	l := playing(t, 777)
	expect(t, l.named("entity_equipment", "07 80"+stone+"05 00"), `{"items":[{"slot":"mainhand","item":"stone"}],"partial":true}`)
	expect(t, l.named("entity_equipment", "07 05"+stone), `{"items":[{"slot":"head","item":"stone"}],"partial":null}`)
}

func TestModsMayShiftAStandsFields(t *testing.T) {
	l := playing(t, 777)
	stand, _ := l.d.version.EntityTypeID("armor_stand")
	l.d.world.remember(7, stand)
	const shifted = "07 10 00 01 ff"
	expect(t, l.named("entity_metadata", shifted), `{"mismatches":[{"index":16,"field":"head_pose","want":"rotations","got":"byte"}]}`)
	expect(t, l.named("entity_metadata", "08 14 63 00 ff"), `{"skipped":[20],"partial":true}`)
	expect(t, l.named("entity_metadata", shifted), `{"mismatches":null,"skipped":[16]}`)
}
