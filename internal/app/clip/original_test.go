package clip_test

import (
	"testing"
	"time"

	"ticktap/internal/app/clip"
	"ticktap/replay"
	"ticktap/replay/record"
)

func TestAClipKeepsAGuessThatWasRevisedAfterIt(t *testing.T) {
	p := withSecrets(t, record.WebSocket)
	for _, list := range []string{"first", "better"} {
		p.add(record.Setting, record.ToClient, record.Marshal(record.KeyValue{Key: record.MappingKey, Value: "guessed: true\nrules: [{entities: " + list + "}]"}))
		p.add(record.Text, record.ToClient, []byte(`{"better":[{"id":"a"}]}`))
	}
	must(t, p.log.Finish())
	out, _ := cut(t, p.log, replay.Options{}, clip.Window{To: p.now - 200*time.Millisecond}, clip.KeepAll)
	o, err := replay.Options{}.For(out)
	must(t, err)
	if _, ok := played(t, out, o, p.now).Connection(1).World.Entity("a"); !ok {
		t.Error("the clip is read through the first guess")
	}
}
