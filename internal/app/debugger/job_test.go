package debugger

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func TestASurveyOfTheWholeReplacesThatOfTheStart(t *testing.T) {
	for _, sample := range []string{"jitter", "village"} {
		b := open(t, sample)
		log := b.timeline.Log()
		whole, err := replay.Options{}.For(log)
		if err != nil {
			t.Fatal(err)
		}
		b.restart(whole)
		before := b.Revision()
		if b.Survey(replay.Options{}); !b.Loading() {
			t.Error("it isn't reading while it surveys")
		}
		if said := b.do("pause"); said != "" || b.Revision() != before || b.Loading() {
			t.Errorf("%s started again for the same options: %s", sample, said)
		}
	}

	log := foreignGame(t)
	start, err := replay.Options{}.For(log.Watched(func(time.Duration) error { return io.EOF }))
	if err != nil || start.Mapping != nil {
		t.Fatal(start.Mapping, err)
	}
	b := bench{t, New(replay.NewTimeline(log, start), Options{Paused: true})}
	b.do("client raw")
	b.Survey(replay.Options{})
	if said := b.do("pause"); !strings.Contains(said, "starts again") {
		t.Error(said)
	}
	b.do("seek end")
	if got := b.Conn().World.Status(); got.Entities != 1 || got.Client != "raw" {
		t.Errorf("%d entities, as %s", got.Entities, got.Client)
	}
	b.Survey(replay.Options{})
	if said := b.do("pause"); said != "" {
		t.Errorf("the same guess: %s", said)
	}
}

// foreignGame needs a guessed mapping.
func foreignGame(t *testing.T) *ttap.Log {
	log := ttap.NewMemory()
	err := log.Append(record.Record{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})})
	for i := range 200 {
		text := fmt.Appendf(nil, `{"type":"state","players":[{"id":"a","x":%d.5,"y":%d.5}]}`, i, 2*i)
		err = errors.Join(err, log.Append(record.Record{Time: time.Duration(i) * 50 * time.Millisecond, Conn: 1, Kind: record.Text, Data: text}))
	}
	if err := errors.Join(err, log.Finish()); err != nil {
		t.Fatal(err)
	}
	return log
}

func TestBreakSaysWhenARuleCannotFire(t *testing.T) {
	for _, c := range []struct {
		sample, rule string
		idle         bool
	}{
		{"village", "hard-snap", true}, {"village", "starved", false}, {"village", "ghost-replay", false},
		{"village", "ghost-retimed", true}, {"village", "stale-base", false},
		{"jitter", "ghost-replay", true}, {"jitter", "stale-base", true}, {"jitter", "hard-snap", false},
	} {
		if said := open(t, c.sample).do(`break rule == "` + c.rule + `"`); strings.Contains(said, "can't be found here") != c.idle {
			t.Errorf("%s: %s", c.sample, said)
		}
	}
}
