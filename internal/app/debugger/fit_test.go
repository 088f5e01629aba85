package debugger

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// keepingTap writes settings into its log.
type keepingTap struct {
	fakeTap
	log *ttap.Log
	err error
}

func (k *keepingTap) Set(key, value string) {
	k.err = k.log.Append(record.NewSetting(k.log.Horizon(), key, value))
}

// liveGame is a live recording of an entity that is seen 130 ms behind the wire.
func liveGame(t *testing.T) (bench, *keepingTap) {
	tap := &keepingTap{log: ttap.NewMemory()}
	records := []record.Record{
		{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})},
		{Conn: 1, Kind: record.Text, Data: []byte(`{"ticktap":1,"tick_rate":20}`)},
	}
	way := func(ms int) int { return max(ms%1000, 1000-ms%1000) }
	for ms := 200; ms < 5000; ms += 10 {
		r := record.Record{Time: time.Duration(ms) * time.Millisecond, Conn: 1, Kind: record.Text, Data: fmt.Appendf(nil, `{"tick":%d,"entities":[{"id":1,"pos":[%d,0,0]}]}`, ms/50, way(ms))}
		if ms%50 != 0 {
			r.Dir, r.Data = record.ToServer, fmt.Appendf(nil, `{"seen":[{"id":"1","pos":[%d,0,0]}]}`, way(ms-130))
		}
		records = append(records, r)
	}
	for _, r := range records {
		if err := tap.log.Append(r); err != nil {
			t.Fatal(err)
		}
	}
	tap.log.Advance(5 * time.Second)
	return bench{t, New(replay.NewTimeline(tap.log, replay.Options{}), Options{Tap: tap})}, tap
}

func TestALiveFitIsAssumedAndKept(t *testing.T) {
	b, tap := liveGame(t)
	if said := b.do("fit"); !strings.Contains(said, "--client geckos --set delay=130ms") || tap.err != nil {
		t.Fatal(said, tap.err)
	}
	live := b.Timeline().Head().Connection(1).World.Status()
	if err := tap.log.Finish(); err != nil {
		t.Fatal(err)
	}
	o, err := replay.Options{}.For(tap.log)
	if err != nil {
		t.Fatal(err)
	}
	later := bench{t, New(replay.NewTimeline(tap.log, o), Options{Paused: true})}
	later.do("seek 1s")
	if got := later.Conn().World.Status(); got.Assumes != live.Assumes || !strings.HasPrefix(got.Assumes, "delay 130ms") {
		t.Errorf("the recording opens with %q, but live it was %q", got.Assumes, live.Assumes)
	}
	later.do("client raw")
	if o, err = later.Timeline().Options().For(tap.log); err != nil || !strings.HasPrefix(replay.ClientSetting(o.Client).Value, "raw") {
		t.Errorf("the user's own preset lost: %v, %v", o.Client, err)
	}
}

func TestAFitCanBeStopped(t *testing.T) {
	b, _ := liveGame(t)
	b.crew.running.Lock() // so that the fit can't end first
	if _, err := b.Exec("fit"); err != nil {
		t.Fatal(err)
	}
	if _, err := b.Exec("fit"); err == nil {
		t.Error("a second fit began")
	}
	_, err := b.Exec("cancel")
	b.crew.running.Unlock()
	if said := b.do("now"); err != nil || !strings.Contains(said, "cancelled fitting") {
		t.Error(said, err)
	}
	if got := b.Conn().World.Status().Client; got != "vixen" {
		t.Errorf("the client is %s", got)
	}
}

func TestAFitWithNothingSeenSaysHowToGetSome(t *testing.T) {
	if said := open(t, "jitter").do("fit"); !strings.Contains(said, "--probe") {
		t.Error(said)
	}
}
