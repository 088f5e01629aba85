package mapping

import (
	"io/fs"
	"math"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"ticktap/internal/app/protofile"
	"ticktap/model/event"
	"ticktap/replay/record"
)

func BenchmarkMappedProtobuf(b *testing.B) {
	schema, err := protofile.Load("game.proto", func(path string) (string, error) {
		if path != "game.proto" {
			return "", fs.ErrNotExist
		}
		return `syntax = "proto3"; message World { uint64 t = 1; repeated Player players = 2; }
			message Player { uint32 id = 1; float x = 2; float y = 3; float angle = 4; float hp = 5; }`, nil
	})
	if err != nil {
		b.Fatal(err)
	}
	r := record.Record{Kind: record.Binary, Data: protowire.AppendVarint([]byte{1 << 3}, 1798172313704)}
	for i := range 100 {
		player := protowire.AppendVarint([]byte{1 << 3}, uint64(1000+i))
		for k, f := range []float32{float32(i) * 9.7, float32(i) * math.Pi, math.E, 100} {
			player = protowire.AppendFixed32(protowire.AppendTag(player, protowire.Number(k+2), protowire.Fixed32Type), math.Float32bits(f))
		}
		r.Data = protowire.AppendBytes(protowire.AppendTag(r.Data, 2, protowire.BytesType), player)
	}
	for name, rule := range map[string]string{"numbers": "time: 1, entities: 2, id: 1, pos: [2, 3]", "names": "time: t, entities: players, id: id, pos: [x, y]"} {
		b.Run(name, func(b *testing.B) {
			d, placed := decoderFor(b, "rules: [{full: true, "+rule+"}]"), 0
			if name == "names" {
				d.SetProto(schema)
			}
			emit := func(*event.Packet) { placed = len(d.snapshot.Entities) }
			b.SetBytes(int64(len(r.Data)))
			b.ReportAllocs()
			for b.Loop() {
				d.Decode(&r, 1, emit)
			}
			if placed != 100 {
				b.Fatalf("%d entities", placed)
			}
		})
	}
}
