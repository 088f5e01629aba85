package minecraft

import (
	"strings"
	"testing"

	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
	"ticktap/replay/record"
)

const (
	undecoded = `{"kind":"trouble","what":"undecoded"}`
	// Spawns of entity 7 in protocol 777.
	spawnText = "01 07" + someUUID + "8701" + somePos + "00 e0 40 20 00"
	spawnItem = "01 07" + someUUID + "49" + somePos + "f1ff0000ffff e0 40 20 00"
	translate = " 0b 27 3f800000 40000000 40400000 " // 1, 2, 3
)

// script777 is a 26.3 connection, written byte by byte from the game's layouts.
var script777 = []struct {
	dir          record.Dir
	packet, want string
}{
	{s2c, "32 0000004d 00 01 01 'a' 14 0a 0a 00 01 00 00 03 'a:b' 0000000000000000 00 00 00 00 00 00 3f 00 00", `{"kind":"join","id":77,"dimension":"a:b"}`},
	{s2c, "36 07 01 1000 ffff 0000", `{"kind":"move","id":7,"has_pos":true,"has_look":false,"delta":[4096,-1,0],"steps":null,"on_ground":true}`},
	{s2c, "37 07 04 02 2000 0000 0000 01 0000 0001 0000 40 e0",
		`{"steps":[{"delta":[8192,0,0],"ticks":2},{"delta":[0,1,0],"ticks":1}],"delta":[0,0,0],"yaw":90,"pitch":-45,"on_ground":false}`},
	{s2c, "39 07 01 40 e0", `{"has_pos":false,"has_look":true,"steps":null,"yaw":90,"pitch":-45,"on_ground":true}`},
	{s2c, "23 07 01 02" + zeroVec + "02" + somePos + "03" + someLook + "01",
		`{"kind":"sync","steps":[{"pos":[0,0,0],"ticks":2},{"pos":[1,64,-2.5],"ticks":3}],"on_ground":true,` + wantPose + `}`},
	{s2c, "23 07 00" + somePos + someLook + "00", `{"kind":"sync","steps":null,` + wantPose + `}`},
	{s2c, "23 07 09" + somePos + someLook + "00", `{"kind":"sync","steps":null,` + wantPose + `}`},
	{s2c, "8001 07" + somePos + zeroVec + someLook + "00000109 01", `{"kind":"teleport","relative":265,` + wantPose + `}`},
	{s2c, "67 07 f1ff0000ffff", `{"kind":"velocity","vel":[1,0,-1]}`},
	{s2c, "67 07 feff7ffffff902", `{"vel":[0,10,0]}`},
	{s2c, "67 07 00", `{"vel":[0,0,0]}`},
	{s2c, "38 07 01" + somePos + zeroVec + "40 e0 3f000000", `{"kind":"cart_path","steps":[{"vel":[0,0,0],"weight":0.5,` + wantPose + `}]}`},
	{s2c, "6d 07 00", `{"kind":"passengers","riders":[]}`},
	{s2c, "2e fffffffe 00000003 aabbcc", `{"kind":"chunk","x":-2,"z":3,"loaded":true}`},
	{s2c, "26 fffffffe 00000003", `{"kind":"chunk","x":3,"z":-2,"loaded":false}`},
	{s2c, "49 05" + somePos + zeroVec + someLook + "00000018", `{"kind":"player_teleport","teleport_id":5,"relative":24,` + wantPose + `}`},
	{c2s, "00 05" + somePos + someLook, `{"kind":"confirm","teleport_id":5,"has_pos":true,` + wantPose + `}`},
	{c2s, "1f" + somePos + someLook + "02", `{"kind":"player_move","on_ground":false,` + wantPose + `}`},
	{c2s, "07 0d 'login hunter2'", `{"kind":"command","name":"login"}`},
	{c2s, "0d", `{"kind":"tick_end"}`},
	{s2c, "7b 07 00", ``},

	{s2c, spawnText, `{"kind":"spawn","type":"text_display","head_yaw":45,` + wantPose + `}`},
	{s2c, "65 07 17 05 08 0005 '§cHi' 0a 01 02" + translate + "ff", `{"content":"Hi","teleport_duration":2,"translation":[1,2,3],"scale":null,"partial":null}`},
	{s2c, spawnItem, `{"type":"item_display","vel":[1,0,-1]}`},
	// An unknown component can't be skipped, and this one would read as a translation.
	{s2c, "65 07 09 01 02 17 07 01 01 01 00 7f" + translate + "ff", `{"interpolation_duration":2,"content":"stone","translation":null,"partial":true}`},
	{s2c, "65 07 17 07 01 01 00 01 05" + translate + "ff", `{"content":"stone","translation":[1,2,3],"partial":null}`},
	{s2c, "65 07 40 63" + translate + "ff", `{"translation":null,"partial":true,"mismatches":null}`},
	{s2c, "54 00 03 'a:b' 00", `{"kind":"respawn","dimension":"a:b"}`},
	{s2c, "65 07" + translate + "ff", `{"translation":[1,2,3]}`},
	{s2c, "54 00 03 'a:c' 00", `{"kind":"respawn","dimension":"a:c"}`},
	{s2c, "65 07" + translate + "00 00 20 ff", `{"translation":null,"flags":32,"partial":null}`},
	{s2c, spawnItem, `{"kind":"spawn"}`},
	{s2c, "4e 01 07", `{"kind":"remove","ids":[7]}`},
	{s2c, "65 07" + translate + "ff", `{"translation":null}`},

	{s2c, "78", `{"kind":"reconfigure"}`},
	{c2s, "0d", `{"kind":"tick_end"}`},
	{c2s, "10", ``},
	{s2c, "0c 01 'h' 50", `{"kind":"transfer","host":"h","port":80}`},
	{c2s, "05 00000009", `{"kind":"probe","token":9,"answer":true}`},
	{s2c, "03", ``},
	{s2c, "55 07 40", `{"kind":"head_turn","yaw":90}`},
}

func TestProtocol777(t *testing.T) {
	l := playing(t, 777)
	for _, step := range script777 {
		checkCuts(t, l.d, step.dir, unhex(step.packet))
		expect(t, l.send(step.dir, step.packet), step.want)
	}
}

func TestMalformedPackets(t *testing.T) {
	l := playing(t, 777)
	for _, packet := range []string{
		"", "ff7f", "ffffffffff01",
		"36 07 7e 0000 0000 0000",       // more steps than bytes
		"36 07 feffffff0f 000000000000", // a negative number of steps
		"23 07 01 00" + someLook + "00", // an empty path
		"4e ffffffff07 01",
		"20 09" + strings.Repeat("09 00000001", 600) + "00 00000000",
		"20 09 00 00000002 0000",
	} {
		expect(t, l.send(s2c, packet), undecoded)
	}
	expect(t, l.send(s2c, "55 07 40 aabb"),
		`{"detail":"entity_head_rotation (protocol 777, play, s2c): longer than its layout, 2 of 5 bytes left"}`)
	expect(t, l.send(s2c, "55 07 40"), `{"kind":"head_turn"}`)
}

func TestMismatches(t *testing.T) {
	l := playing(t, 777)
	l.send(s2c, spawnItem)
	expect(t, l.send(s2c, "65 07 0a 03 3f800000"+translate+"ff"),
		`{"teleport_duration":null,"translation":[1,2,3],"mismatches":[{"index":10,"field":"teleport_duration","want":"int","got":"float"}]}`)
	// The id of vector3 in 1.21, where a value's bytes go on to look like a duration.
	expect(t, l.send(s2c, "65 07 0b 1d 00090105 00000000 00000000 ff"),
		`{"interpolation_duration":null,"partial":true,"mismatches":[{"index":11,"field":"translation","want":"vector3","got":"pig_sound_variant"}]}`)
	expect(t, l.send(s2c, "65 07 0b 1d 00090105 40630000 00000000 ff"), `{"interpolation_duration":null,"partial":true}`)
	expect(t, l.send(s2c, "65 07 0b 63 00 ff"), `{"partial":true,"mismatches":[{"index":11,"field":"translation","want":"vector3","got":"unknown_99"}]}`)
	expect(t, l.send(s2c, "65 07 06 01 05 ff"), `{"pose":null,"mismatches":[{"index":6,"field":"pose","want":"pose","got":"int"}]}`)
	expect(t, l.send(s2c, "65 07 05 00 01 ff"), `{"mismatches":[{"index":5,"field":"no_gravity","want":"boolean","got":"byte"}]}`)
	expect(t, l.send(s2c, "65 07 1b 00 01 ff"), `{"mismatches":[{"index":27,"field":"","want":"","got":"byte"}]}`)
	expect(t, l.send(s2c, "65 07 05 08 01 07 01 00 ff"), `{"mismatches":null}`)
	// Entity 8 is of no known type, and may have any field past those that all share.
	expect(t, l.send(s2c, "65 08 1b 00 01 09 03 3f800000 ff"), `{"mismatches":null}`)
}

func TestHashesTellChanges(t *testing.T) {
	l := playing(t, 777)
	l.send(s2c, spawnText)
	read := func(entries string) event.Metadata {
		return *l.send(s2c, "65 07"+entries+"ff")[0].Events[0].(*event.Metadata)
	}
	const red, blue, width, style = "17 05 08 0004 '§cA'", "17 05 08 0004 '§9A'", "18 01 50", "1b 00 10"
	first, same, other := read(red+width+style), read(style+width+red), read(blue+width+"1b 00 11")
	if first.ContentHash != same.ContentHash || first.StyleHash != same.StyleHash {
		t.Error("equal values in another order look changed")
	}
	if first.ContentHash == other.ContentHash || first.StyleHash == other.StyleHash {
		t.Error("changed values look the same")
	}
	expect(t, l.send(s2c, "65 07 19 01 8080808008 1a 00 c8 ff"), `{"background":2147483648,"text_opacity":200}`)
}

func TestText(t *testing.T) {
	for source, want := range map[string]string{
		`"§l§aHi§"`:  "Hi",
		`bare words`: "bare words",
		`["a",{"text":"b","extra":["c",1]},null]`:                            "abc1",
		`{"translate":"k","with":["x",{"text":"y"}]}`:                        "k x y",
		`{"translate":"k","fallback":"%s left","with":["Alex"]}`:             "Alex left",
		`["a",` + strings.Repeat("[", 99) + `"b"` + strings.Repeat("]", 100): "a",
		`"` + strings.Repeat("€", 999) + `"`:                                 strings.Repeat("€", maxText/3),
	} {
		if got := plain(jsonText([]byte(source))); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
	for source, want := range map[string]string{
		"08 0008 eda0bd edb880 c080": "😀\x00",
		"0a 09 0005 'extra' 0a 00000002 08 0000 0001 'b' 00 08 0004 'text' 0001 'c' 00 08 0004 'text' 0001 'a' 00": "abc",
		"0a 0b 0002 'id' 00000001 00000005 08 0009 'translate' 0001 'k' 09 0004 'with' 03 00000001 00000007 00":    "k 7",
	} {
		r := reader{data: unhex(source)}
		if got := r.nbtText(r.u8(), 0); got != want || r.failed() || r.left() > 0 {
			t.Errorf("%s: got %q %s, want %q", source, got, r.problem, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	var starts []*Decoder
	for i, number := range protocol.Numbers() {
		l := playing(f, uint64(number))
		l.d.world.remember(7, l.d.typeNamed("text_display"))
		l.d.world.remember(8, l.d.typeNamed("item_display"))
		starts = append(starts, l.d)
		for j, step := range script777 {
			if number == 777 || j%8 == i%8 {
				f.Add(uint8(i), uint8(step.dir), unhex(step.packet))
			}
		}
	}
	f.Fuzz(func(t *testing.T, version, dir uint8, data []byte) {
		emitted := 0
		r := &record.Record{Kind: record.Binary, Dir: record.Dir(dir & 1), Data: data}
		starts[int(version)%len(starts)].Clone().Decode(r, 1, func(p *event.Packet) {
			most := 1
			if len(p.Events) == 2 {
				_, spawn := p.Events[0].(*event.Spawn)
				if _, data := p.Events[1].(*event.Metadata); spawn && data {
					most = 2 // old versions send both in one packet
				}
			}
			if emitted++; p.Name == "" || len(p.Events) > most {
				t.Errorf("got %+v", p)
			}
		})
		if emitted != 1 {
			t.Errorf("emitted %d packets", emitted)
		}
	})
}
