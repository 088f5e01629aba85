//go:build interop

package interop_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"ticktap/decode/message"
	"ticktap/internal/dev/interop"
	"ticktap/replay"
)

func TestProtobuf(t *testing.T) {
	proto, err := filepath.Abs("peers/arena.proto")
	if err != nil {
		t.Fatal(err)
	}
	server, file := interop.Peer(t, "protobuf.js"), filepath.Join(t.TempDir(), "game.ttap")
	tap := ticktap(t, "ws", "ws://"+interop.Next[struct{ Address string }](server).Address, "--listen", "127.0.0.1:0", "--proto", proto, "-o", file)
	interop.Peer(t, "protobuf.js", tap.Logged(`join (ws://127\.0\.0\.1:\d+)`)[1]).Wait()
	sent := interop.Next[struct{ Sent []any }](server).Sent
	tap.Interrupt()
	socket := recordedSockets(t, file)[0]

	t.Run("with the stored schema", func(t *testing.T) {
		rec, err := replay.Open(file)
		if err != nil {
			t.Fatal(err)
		}
		defer rec.Log.Close()
		o, err := replay.Options{}.For(rec.Log)
		if err != nil {
			t.Fatal(err)
		}
		var got []any
		reader := message.NewPlain("")
		message.SetProto(reader, o.Proto)
		socket.read(t, reader, func(m *message.Message) { got = append(got, asJSON(m.Root)) })
		if len(sent) != 61 || !reflect.DeepEqual(got, sent) {
			t.Errorf("decoded\n%v, but protobufjs has\n%v", got, sent)
		}
	})

	t.Run("without one", func(t *testing.T) {
		var got []any
		socket.read(t, message.NewPlain(""), func(m *message.Message) { got = append(got, asJSON(m.Root.Field(1).Field(2).Index(2))) })
		ship := func(m any) map[string]any { return m.(map[string]any) }
		for i := 11; i <= 50; i++ {
			want := ship(ship(ship(sent[i])["world"])["ships"].([]any)[2])
			for number, name := range map[string]string{"1": "id", "5": "debt", "6": "colour", "7": "score", "8": "angle", "9": "born", "10": "name", "13": "trail"} {
				if field := ship(got[i])[number]; !reflect.DeepEqual(field, want[name]) {
					t.Errorf("message %d: field %s is %v, but %s is %v", i, number, field, name, want[name])
				}
			}
		}
	})

	t.Run("mapped by names and by numbers", func(t *testing.T) {
		for _, rule := range []string{"{entities: world.ships, pos: [grid_x, grid_y], full: true}", "{entities: 1.2.*, id: 1, pos: [3, 4], zigzag: true, full: true}"} {
			mapping := filepath.Join(t.TempDir(), "game.yaml")
			if err := os.WriteFile(mapping, []byte("rules: ["+rule+"]"), 0o600); err != nil {
				t.Fatal(err)
			}
			got := interop.Result[struct{ Entities []struct{ Wire [3]float64 } }](ticktap(t, "state", file, "--map", mapping)).Entities
			if len(got) != 1 || got[0].Wire != [3]float64{-59, 118} {
				t.Errorf("%s: the entities are %v", rule, got)
			}
		}
	})
}
