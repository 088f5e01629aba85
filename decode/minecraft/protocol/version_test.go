package protocol

import (
	"slices"
	"testing"

	"ticktap/replay/record"
)

const s2c, c2s = record.ToClient, record.ToServer

func lookup(t *testing.T, number int) *Version {
	t.Helper()
	v, ok := Lookup(number)
	if !ok {
		t.Fatalf("protocol %d is unknown", number)
	}
	return v
}

// The wanted ids come from the game's classes and ViaVersion, not from our tables.
func TestIDs(t *testing.T) {
	packet := func(phase Phase, dir record.Dir, name string) func(*Version) (int32, bool) {
		return func(v *Version) (int32, bool) { return v.PacketID(phase, dir, name) }
	}
	entity := func(name string) func(*Version) (int32, bool) {
		return func(v *Version) (int32, bool) { return v.EntityTypeID(name) }
	}
	numbers := []int{762, 764, 767, 770, 773, 776, 777}
	for name, c := range map[string]struct {
		id   func(*Version) (int32, bool)
		want []int32
	}{
		"move":         {packet(Play, s2c, "rel_entity_move"), []int32{0x2b, 0x2c, 0x2e, 0x2e, 0x33, 0x35, 0x36}},
		"sync":         {packet(Play, s2c, "sync_entity_position"), []int32{-1, -1, -1, 0x1f, 0x23, 0x23, 0x23}},
		"respawn":      {packet(Play, s2c, "respawn"), []int32{0x41, 0x43, 0x47, 0x4b, 0x50, 0x52, 0x54}},
		"teleport":     {packet(Play, s2c, "entity_teleport"), []int32{0x68, 0x6b, 0x70, 0x76, 0x7b, 0x7d, 0x80}},
		"transfer":     {packet(Configuration, s2c, "transfer"), []int32{-1, -1, 0x0b, 0x0b, 0x0b, 0x0b, 0x0c}},
		"pong":         {packet(Play, c2s, "pong"), []int32{0x20, 0x23, 0x27, 0x2b, 0x2c, 0x2d, 0x2d}},
		"item_display": {entity("item_display"), []int32{55, 55, 59, 69, 71, 72, 73}},
		"text_display": {entity("text_display"), []int32{100, 100, 105, 125, 128, 132, 135}},
		"player":       {entity("player"), []int32{122, 122, 128, 148, 151, 156, 159}},
		"vector3":      {func(v *Version) (int32, bool) { return v.SerializerID(Vector3) }, []int32{26, 26, 29, 33, 34, 39, 39}},
	} {
		for i, number := range numbers {
			if got, ok := c.id(lookup(t, number)); got != c.want[i] || ok != (got >= 0) {
				t.Errorf("%s in %d: got %d, %v; want %d", name, number, got, ok, c.want[i])
			}
		}
	}
}

func TestEveryVersionLoads(t *testing.T) {
	numbers := Numbers()
	if len(slices.Compact(slices.Clone(numbers))) != len(numbers) {
		t.Errorf("a protocol has two files: %v", numbers)
	}
	for _, number := range numbers {
		v := lookup(t, number)
		if named, _ := Named(v.Name); named != v {
			t.Errorf("%d isn't found as %q", number, v.Name)
		}
		for name, living := range map[string]bool{"player": true, "armor_stand": true, "mannequin": true, "minecart": false, "text_display": false} {
			if id, ok := v.EntityTypeID(name); ok && v.EntityType(id).Living != living {
				t.Errorf("%d: %s: living should be %v", number, name, living)
			}
		}
		for id := range v.entities {
			for _, f := range v.Fields(int32(id)) {
				// 1.8 packs the type into the index, and has no table of them.
				if _, ok := v.SerializerID(f.Serializer); !ok && !v.Layout.FixedPoint {
					t.Errorf("%d: field %s has no serializer", number, f.Name)
				}
			}
		}
	}
}

func TestNames(t *testing.T) {
	v, _ := Named("1.21.1")
	diamond, _ := v.ItemID("diamond")
	grass, _ := v.BlockState("grass_block")
	got := []string{
		v.Name, v.ItemName(diamond), v.ItemName(-1), v.EntityType(900).Name, v.PacketName(Play, s2c, 900),
		v.BlockName(0), v.BlockName(8), v.BlockName(9), v.BlockName(10), v.BlockName(1 << 20), v.BlockName(-1),
	}
	want := []string{
		"1.21", "diamond", "item_-1", "unknown_900", "",
		"air", "grass_block", "grass_block", "dirt", "block_1048576", "block_-1",
	}
	if !slices.Equal(got, want) || grass != 9 {
		t.Errorf("got %q and grass %d, want %q and 9", got, grass, want)
	}
}

func TestBadEditsAreRefused(t *testing.T) {
	for _, line := range []string{"-sto", "+3 x", "+1", "1 x", "keep 3", "keep", "+-1 x"} {
		if rows, ok := edit([]string{"air", "stone"}, line); ok {
			t.Errorf("%q gave %q", line, rows)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		(&Version{file: Newest().file}).load()
	}
}
