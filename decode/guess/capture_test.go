package guess_test

import (
	"strings"
	"testing"

	"ticktap/decode/guess"
	"ticktap/decode/message"
	"ticktap/decode/socketio"
	"ticktap/internal/dev/testenv"
	"ticktap/replay"
	"ticktap/replay/record"
)

func TestARealGame(t *testing.T) {
	rec, err := replay.Open(testenv.Shared(t, "captures/io-game.har"))
	if err != nil {
		t.Fatal(err)
	}
	defer rec.Log.Close()
	g, reader := guess.New(), socketio.NewReader()
	err = rec.Log.Each(func(r *record.Record) error {
		if r.Kind != record.Text || g.Ready() {
			return nil
		}
		return reader.Read(r, func(m *message.Message) { g.Add(r.Conn, r.Time, m) })
	})
	if err != nil {
		t.Fatal(err)
	}
	yaml, _ := g.Guess()
	t.Log(yaml)
	if strings.Contains(yaml, "degrees") {
		t.Error("the other players' radians, which pass one turn, are taken for degrees")
	}
	for _, want := range []string{"self: me.id", "time: t", "others", "bullets", "pos: [x, y]", "radians: direction", "full: true"} {
		if !strings.Contains(yaml, want) {
			t.Errorf("the guess lacks %q", want)
		}
	}
}
