package game_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ticktap/decode/game"
	"ticktap/decode/mapping"
	"ticktap/decode/message"
	"ticktap/internal/dev/testenv"
	"ticktap/model/event"
	"ticktap/replay/har"
	"ticktap/replay/record"
)

const examples = "../../docs/mappings"

func example(tb testing.TB, name string) *mapping.Mapping {
	tb.Helper()
	source, err := os.ReadFile(filepath.Join(examples, name+".yaml"))
	if err != nil {
		tb.Fatal(err)
	}
	m, err := mapping.Parse(string(source))
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// outline gives a packet's removals, positions and parents, and any trouble.
func outline(p *event.Packet) (words []string) {
	for _, e := range p.Events {
		switch e := e.(type) {
		case *event.Trouble:
			words = append(words, e.Detail)
		case *event.Snapshot:
			for _, id := range e.Removed {
				words = append(words, "-"+id)
			}
			for _, u := range e.Entities {
				words = append(words, strings.TrimSuffix(fmt.Sprintf("%s@%v,%v^%s", u.ID, u.Pos[0], u.Pos[1], u.Parent), "^"))
			}
		}
	}
	slices.Sort(words)
	return words
}

// states stands in for Colyseus, whose reader turns each patch into the whole state.
type states struct{ message.Reader }

func (s states) Read(r *record.Record, yield func(*message.Message)) error {
	return s.Reader.Read(r, func(m *message.Message) {
		m.Event = "$state"
		yield(m)
	})
}

func TestExamples(t *testing.T) {
	// Messages, in hex after 0x, alternate with their outlines.
	scenes := map[string][]string{
		"agar": {
			`42["serverTellPlayerMove",{"id":"a","x":1,"y":2},[{"id":"a","x":1,"y":2,"cells":[{"x":3,"y":4},{"x":5,"y":6}]}],[],[{"id":"a","x":7,"y":8}],[]]`,
			"a:0@3,4^a a:1@5,6^a a@1,2 mass-a@7,8",
			`42["serverTellPlayerMove",{"id":"a","x":1,"y":2},[{"id":"a","x":1,"y":2,"cells":[{"x":3,"y":4}]}],[],[],[]]`,
			"-a:1 -mass-a a:0@3,4^a a@1,2",
		},
		"browserquest": {"go", "", `[1,5,"Ann",10,20,80]`, "5@10,20", `[[2,7,2,3,4],[4,5,11,20]]`, "5@11,20 7@3,4", `[3,7]`, "-7"},
		"colyseus-phaser": {
			`{"players":{"a":{"x":1,"y":2},"b":{"x":3,"y":4}}}`, "a@1,2 b@3,4", `{"players":{"a":{"x":5,"y":2}}}`, "-b a@5,2",
		},
		"hyperfy": {
			"0x9206d4724092a26964a8706f736974696f6ea16193010203", "a@1,2",
			"0x9207d4724093a26964a170a26566a16193040506d4724191a8616e63686f724964a3623a63", "a@4,5^b",
			"0x9209a161", "-a",
		},
		"io-game": {
			`42["update",{"t":1,"me":{"id":"a","x":1,"y":2},"others":[],"bullets":[{"id":"b","x":3,"y":4}]}]`, "a@1,2 b@3,4",
			`42["update",{"t":2,"me":{"id":"a","x":2,"y":2,"direction":1},"others":[],"bullets":[]}]`, "-b a@2,2",
		},
		"kaetram": {
			`[[5,{"instance":"a","name":"Rat","x":1,"y":2}],[11,4,{"instance":"a","x":2,"y":2}]]`, "a@2,2", // one batch is one snapshot
			`[[11,9,{"instance":"a"}]]`, "", `[[13,{"instance":"a"}]]`, "-a",
		},
		"nakama": {
			`{"match_data":{"presence":{"user_id":"a"},"op_code":"1","data":"eyJ4IjoxLCJ5IjoyfQ=="}}`, "a@1,2",
			`{"match_presence_event":{"leaves":[{"user_id":"a"}]}}`, "-a",
		},
		"ogar": {
			"0x10" + "0000" + "07000000" + "9afdffff" + "29000000" + "0a00" + "0e" + "ffe610" + "00" + "416e6e00" + "00000000" + "0000", "7@-614,41",
			"0x2007000000", "", "0x31ffff", "",
			"0x10" + "0100" + "0700000008000000" + "00000000" + "0100" + "09000000", "-8 -9",
		},
		"networked-aframe": {
			`42["send",{"type":"u","data":{"networkId":"a","parent":null,"components":{"0":{"x":1,"y":2,"z":3}}}}]`, "a@1,2",
			`42["broadcast",{"type":"um","data":{"d":[{"networkId":"b","parent":"a","components":{"0":{"x":4,"y":5,"z":6}}}]}}]`, "b@4,5^a",
			`42["broadcast",{"type":"r","data":{"networkId":"b"}}]`, "-b",
		},
	}
	files, err := os.ReadDir(examples)
	if err != nil || len(files) != len(scenes) {
		t.Fatalf("%d examples for %d scenes: %v", len(files), len(scenes), err)
	}
	for name, scene := range scenes {
		m := example(t, name)
		decode := game.New(record.Opening{}, m).Decode
		if m.Framing == message.Colyseus {
			decode = mapping.NewDecoder(m, states{message.NewPlain("")}).Decode
		}
		for step := range slices.Chunk(scene, 2) {
			r := record.Record{Kind: record.Text, Data: []byte(step[0])}
			if digits, ok := strings.CutPrefix(step[0], "0x"); ok {
				r.Kind = record.Binary
				if r.Data, err = hex.DecodeString(digits); err != nil {
					t.Fatal(err)
				}
			}
			var got string
			decode(&r, 1, func(p *event.Packet) { got = strings.Join(outline(p), " ") })
			if got != step[1] {
				t.Errorf("%s: %s\n got %s\nwant %s", name, step[0], got, step[1])
			}
		}
		// The scenes leave out what such a game may never send, and some of what it always does.
		decode(&record.Record{Kind: record.Close}, 0, func(p *event.Packet) {
			if got := outline(p)[0]; strings.Contains(got, "never found") {
				t.Errorf("%s: %s", name, got)
			}
		})
	}
}

// capturedUpdates reads the updates on the capture's socket with encoding/json alone.
func capturedUpdates(tb testing.TB, path string) (updates []string) {
	tb.Helper()
	var file struct {
		Log struct {
			Entries []struct {
				Messages []struct{ Data string } `json:"_webSocketMessages"`
			}
		}
	}
	text, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(text, &file) != nil {
		tb.Fatal("unreadable capture", err)
	}
	for _, e := range file.Log.Entries {
		for _, m := range e.Messages {
			if strings.HasPrefix(m.Data, `42["update",`) {
				updates = append(updates, m.Data)
			}
		}
	}
	return updates
}

// sinkFunc passes records to a function.
type sinkFunc func(record.Record)

func (f sinkFunc) Append(r record.Record) error { f(r); return nil }

func TestCapturedGame(t *testing.T) {
	path := testenv.Shared(t, "captures/io-game.har")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	d, world, after := game.New(record.Opening{URL: "/?EIO=4"}, example(t, "io-game")), map[string][2]float64{}, map[string]string{}
	warnings, err := har.Import(bytes.NewReader(text), nil, sinkFunc(func(r record.Record) {
		d.Decode(&r, 1, func(p *event.Packet) {
			for _, e := range p.Events {
				if s, ok := e.(*event.Snapshot); ok {
					for _, id := range s.Removed {
						delete(world, id)
					}
					for _, u := range s.Entities {
						world[u.ID] = [2]float64{u.Pos[0], u.Pos[1]}
					}
				}
			}
		})
		after[string(r.Data)] = fmt.Sprint(world)
	}))
	updates := capturedUpdates(t, path)
	if err != nil || warnings != nil || len(updates) < 200 {
		t.Fatal(err, warnings, len(updates))
	}
	for i, update := range updates {
		type thing struct {
			ID   string
			X, Y float64
		}
		var u struct {
			Me              thing
			Others, Bullets []thing
		}
		if err := json.Unmarshal([]byte(update[len(`42["update",`):len(update)-1]), &u); err != nil {
			t.Fatal(err)
		}
		want := map[string][2]float64{}
		for _, e := range slices.Concat(u.Others, u.Bullets, []thing{u.Me}) {
			want[e.ID] = [2]float64{e.X, e.Y}
		}
		if after[update] != fmt.Sprint(want) {
			t.Fatalf("update %d:\n got %s\nwant %v", i, after[update], want)
		}
	}
}

func BenchmarkMappedSocketIO(b *testing.B) {
	things := func(prefix string, n int) string {
		list := make([]string, n)
		for i := range list {
			list[i] = fmt.Sprintf(`{"id":"%s%09d","x":%v,"y":%v,"direction":2.39634361926031}`, prefix, i, 900+float64(i)/7, 1900+float64(i)/13)
		}
		return strings.Join(list, ",")
	}
	r := record.Record{Kind: record.Text, Data: fmt.Appendf(nil, `42["update",{"t":1,"me":%s,"others":[%s],"bullets":[%s]}]`, things("m", 1), things("o", 8), things("b", 30))}
	d := game.New(record.Opening{}, example(b, "io-game"))
	b.SetBytes(int64(len(r.Data)))
	b.ReportAllocs()
	for b.Loop() {
		d.Decode(&r, 1, func(*event.Packet) {})
	}
}
