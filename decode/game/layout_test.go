package game_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"ticktap/decode/game"
	"ticktap/decode/mapping"
	"ticktap/internal/dev/testenv"
	"ticktap/model/event"
	"ticktap/replay/record"
)

type capturedLine struct {
	T      float64
	Dir    string
	Base64 []byte
	ID     string
	Pos    [2]float64
}

func capturedLines(tb testing.TB, name string) (lines []capturedLine) {
	tb.Helper()
	text, err := os.ReadFile(testenv.Shared(tb, "captures/games/"+name))
	if err != nil {
		tb.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		var l capturedLine
		if err := json.Unmarshal(line, &l); err != nil {
			tb.Fatal(err)
		}
		lines = append(lines, l)
	}
	return lines
}

func TestOgarGivesThePositionsOfItsOwnDecoder(t *testing.T) {
	for _, name := range []string{"ogar", "ogar-bad"} {
		d, world, want := game.New(record.Opening{}, example(t, "ogar")), map[string][2]float64{}, capturedLines(t, name+".wire.jsonl")
		for _, l := range capturedLines(t, name+".jsonl") {
			for ; len(want) > 0 && want[0].T < l.T; want = want[1:] {
				if w := want[0]; world[w.ID] != w.Pos {
					t.Fatalf("%s at %v ms: %s is at %v, want %v", name, w.T, w.ID, world[w.ID], w.Pos)
				}
			}
			if l.Base64 == nil {
				continue
			}
			r := record.Record{Kind: record.Binary, Data: l.Base64}
			if l.Dir == "c2s" {
				r.Dir = record.ToServer
			}
			d.Decode(&r, 1, func(p *event.Packet) {
				for _, e := range p.Events {
					switch e := e.(type) {
					case *event.Trouble:
						t.Fatal(e.Detail)
					case *event.Snapshot:
						for _, id := range e.Removed {
							delete(world, id)
						}
						for _, u := range e.Entities {
							world[u.ID] = [2]float64{u.Pos[0], u.Pos[1]}
						}
					}
				}
			})
		}
		if len(want) > 0 || len(world) == 0 {
			t.Errorf("%s: %d entities, and %d positions were never compared", name, len(world), len(want))
		}
	}
}

// BenchmarkMappedLayout maps 100 entities a message. The time goes by entities, so small records are the slow case.
func BenchmarkMappedLayout(b *testing.B) {
	space, err := mapping.Parse(`
layouts:
  state: {op: u8 = 0x10, tick: u16, all list until u32 0: {id: u32, x: f32, y: f32, z: f32, vx: f32, vy: f32, vz: f32, yaw: f32, health: u32}}
rules: [{layout: state, entities: all, pos: [x, y, z]}]`)
	if err != nil {
		b.Fatal(err)
	}
	for size, m := range map[int]*mapping.Mapping{15: example(b, "ogar"), 36: space} {
		r := record.Record{Kind: record.Binary, Data: []byte{0x10, 0, 0}}
		for id := range uint32(100) {
			for _, n := range []uint32{id + 300, 7 * id, 900 - id} {
				r.Data = binary.LittleEndian.AppendUint32(r.Data, n)
			}
			r.Data = append(r.Data, make([]byte, size-12)...)
		}
		r.Data = append(r.Data, 0, 0, 0, 0, 0, 0)
		b.Run(fmt.Sprint(size, "-byte-records"), func(b *testing.B) {
			d, placed := game.New(record.Opening{}, m), 0
			count := func(p *event.Packet) {
				if s, ok := p.Events[len(p.Events)-1].(*event.Snapshot); ok {
					placed = len(s.Entities)
				}
			}
			d.Decode(&r, 1, count)
			b.SetBytes(int64(len(r.Data)))
			b.ReportAllocs()
			for b.Loop() {
				d.Decode(&r, 1, count)
			}
			if placed != 100 {
				b.Fatal(placed)
			}
		})
	}
}
