package minecraft

import (
	"fmt"
	"strings"
	"testing"

	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// withItemDisplay returns a link in play, on which entity 7 is an item display.
func withItemDisplay(tb testing.TB, number int) *link {
	l := &link{tb: tb, d: New(record.Opening{Protocol: number, InPlay: true})}
	l.d.world.remember(7, l.d.typeNamed("item_display"))
	return l
}

// stone is a packet that gives entity 7 a stone, and then a duration of 5. Each component is a name, a space and hex.
func (l *link) stone(components ...string) string {
	id, _ := l.d.version.PacketID(protocol.Play, s2c, "entity_metadata")
	packet := fmt.Sprintf("%02x 07 17 07 01 01 %02x 00", id, len(components))
	for _, c := range components {
		name, value, _ := strings.Cut(c, " ")
		id, listed := l.d.version.ComponentID(name)
		if !listed {
			id = 127
		}
		packet += fmt.Sprintf(" %02x %s", id, value)
	}
	return packet + " 09 01 05 ff"
}

func wantLabel(label string) string {
	if label == "" {
		return `{"item_label":null}`
	}
	return fmt.Sprintf(`{"item_label":%q}`, label)
}

const (
	armModel  = "item_model 07 'rig:arm'"
	legName   = "custom_name 08 0003 'Leg'"
	wantWhole = `{"content":"stone","interpolation_duration":5,"partial":null}`
	wantCut   = `{"kind":"metadata","content":"stone","interpolation_duration":null,"partial":true,"mismatches":null}`
)

func TestItemLabels(t *testing.T) {
	for _, c := range []struct {
		number     int
		components []string
		label      string
	}{
		{777, []string{legName, "dyed_color 00ff00ff", armModel}, "arm"},
		{776, []string{"custom_model_data 01 41400000 00 00 00"}, "stone#12"},
		{774, []string{"custom_model_data 01 3dcccccd 00 00 00", legName}, "Leg#0.1"},
		{774, []string{"custom_model_data 00 00 00 01 00ffffff"}, ""},
		{774, []string{"custom_name 08 0001 ' '"}, ""},
		{774, []string{"bundle_contents 01 01 01 01 00 0a 03 'arm'"}, ""}, // the model of an item inside
		// minecraft-protocol writes these wrongly.
		{768, []string{"custom_model_data 0c"}, "stone#12"},
		{767, []string{"potion_contents 00 01 00ff0000 00", legName}, "Leg"},
		{767, []string{"food 01 3f800000 00 3f800000 00 00", legName}, "Leg"},
		{766, []string{"food 01 3f800000 00 3f800000 00", legName}, "Leg"},
	} {
		l := withItemDisplay(t, c.number)
		got := l.send(s2c, l.stone(c.components...))
		expect(t, got, wantWhole)
		expect(t, got, wantLabel(c.label))
	}
}

func TestAnUnknownComponentHidesOnlyTheRestOfItsPacket(t *testing.T) {
	l := withItemDisplay(t, 777)
	for _, unknown := range []string{"modded 00", "damage_type 00"} {
		got := l.send(s2c, l.stone(armModel, unknown))
		expect(t, got, wantCut)
		expect(t, got, wantLabel("arm"))
		expect(t, l.send(s2c, l.stone(armModel)), wantWhole)
	}
}

func TestAComponentThatDoesNotFitItsTableIsUnknown(t *testing.T) {
	l := withItemDisplay(t, 774)
	for _, misfit := range []string{"dyed_color 00ff", "dyed_color 00ff00ff 01", "dyed_color 00ff00ff 0b 00 00 40 63", "lore 7f", "item_model 7f"} {
		got := l.send(s2c, l.stone(misfit))
		expect(t, got, wantCut)
		expect(t, got, wantLabel(""))
	}
	if l.d.world.modded {
		t.Error("misread bytes were taken for a mod")
	}
	expect(t, l.named("entity_equipment", "08 85 01 01 01 00 03 05 33 00 00"), `{"items":[{"slot":"head","item":"stone"}],"partial":true,"bad_slots":null}`)
	// A packet that fits to its end is believed.
	expect(t, l.send(s2c, l.stone("dyed_color 00ff00ff 0b 00 00")), `{"partial":null,"mismatches":[{"index":11,"field":"translation","want":"vector3","got":"byte"}]}`)
}

func TestItemsInsideItemsAreBounded(t *testing.T) {
	l := withItemDisplay(t, 774)
	id, _ := l.d.version.ComponentID("bundle_contents")
	for depth, want := range map[int]string{21: wantWhole, 22: wantCut, 5000: wantCut} {
		expect(t, l.send(s2c, l.stone("bundle_contents "+strings.Repeat(fmt.Sprintf("01 01 01 01 00 %02x ", id), depth)+"00")), want)
	}
}

func TestLabelsAreBounded(t *testing.T) {
	l := withItemDisplay(t, 774)
	for i := range maxLabels + 1 {
		l.d.Decode(&record.Record{Kind: record.Binary, Data: unhex(l.stone(fmt.Sprintf("item_model 04 '%04d'", i))), Dir: s2c}, 1, func(*event.Packet) {})
	}
	if n := len(l.d.out.items.labels); n != 1 {
		t.Errorf("%d labels are kept", n)
	}
}

func itemSender(tb testing.TB, number int, components ...string) func() {
	l := withItemDisplay(tb, number)
	r := &record.Record{Kind: record.Binary, Dir: s2c, Data: unhex(l.stone(components...))}
	return func() { l.d.Decode(r, 1, func(*event.Packet) {}) }
}

func TestRepeatedItemsDoNotAllocate(t *testing.T) {
	for _, components := range [][]string{nil, {armModel}, {legName, "custom_model_data 01 41400000 00 00 00"}} {
		if n := testing.AllocsPerRun(10, itemSender(t, 774, components...)); n != 0 {
			t.Errorf("%v: %v allocations", components, n)
		}
	}
}

func BenchmarkItem(b *testing.B) {
	for name, components := range map[string][]string{"plain": nil, "bone": {armModel, "dyed_color 00ff00ff"}} {
		b.Run(name, func(b *testing.B) {
			send := itemSender(b, 774, components...)
			for b.Loop() {
				send()
			}
		})
	}
}

func FuzzItem(f *testing.F) {
	numbers := []int{47, 340, 765, 766, 768, 770, 774, 775, 777}
	for i := range numbers {
		f.Add(uint8(i), unhex("01 01 02 01 0a 03 'arm' 11 01 41400000 00 01 01 'a' 00 05"))
		f.Add(uint8(i), unhex("01 01 01 0a 0a 0007 'display' 08 0004 'Name' 0002 '{}' 00 03 000f 'CustomModelData' 0000000c 00"))
	}
	f.Fuzz(func(t *testing.T, version uint8, data []byte) {
		d := New(record.Opening{Protocol: numbers[int(version)%len(numbers)], InPlay: true})
		d.r = reader{data: data}
		var names itemNames
		named := d.item(&names)
		if label := d.label(named.id, &names); len(label) > 3*maxText { // a bad byte becomes U+FFFD
			t.Errorf("a label has %d bytes", len(label))
		}
		first := d.r
		d.r = reader{data: data}
		skipped := d.item(nil)
		if !first.failed() && !d.r.failed() && (named != skipped || first.pos != d.r.pos) {
			t.Errorf("read as %v up to %d, skipped as %v up to %d", named, first.pos, skipped, d.r.pos)
		}
	})
}
