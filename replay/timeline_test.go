package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"ticktap/internal/dev/testenv"
	"ticktap/model"
	"ticktap/recordings"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func loaded(tb testing.TB, log *ttap.Log) *Timeline {
	timeline := NewTimeline(log, Options{})
	if _, err := timeline.Load(math.MaxInt); err != nil {
		tb.Fatal(err)
	}
	return timeline
}

// dump is everything that a screen or report could show of a session.
func dump(s *Session) string {
	var text []byte
	for _, c := range s.Connections() {
		text = fmt.Appendf(text, "%+v\n%+v %v\n", c.World.Status(), c.Ledger.Counters, c.Ledger.Ping)
		for _, e := range c.World.Entities(nil) {
			text = fmt.Appendf(text, "%s\n", mustJSON(e))
		}
		for _, f := range c.Ledger.Findings() {
			text = fmt.Appendln(text, f.Rule.Name, f.At, f.Until, f.Count, f.Message, f.Packets, f.Entities())
		}
	}
	return string(text)
}

func mustJSON(v any) []byte {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return text
}

func TestSeekingEqualsPlaying(t *testing.T) {
	for _, name := range recordings.Names() {
		t.Run(name, func(t *testing.T) { seekAround(t, recordings.Prefix+name) })
	}
	for _, name := range []string{"vanilla-1.21.pcapng", "mobs-1.20.1.mcpr"} {
		t.Run(name, func(t *testing.T) { seekAround(t, testenv.Shared(t, "captures/"+name)) })
	}
}

func seekAround(t *testing.T, path string) {
	log := mustOpen(t, path).Log
	timeline := NewTimeline(log, Options{})
	timeline.spacing = 97
	// Loading in slices, as the screen does, mustn't change anything either.
	for done := false; !done; {
		var err error
		if done, err = timeline.Load(41); err != nil {
			t.Fatal(err)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 8 {
		at := time.Duration(random.Int64N(int64(timeline.End())))
		if i == 0 {
			at = timeline.End()
		}
		// The second seek goes forward from the first.
		for _, at := range []time.Duration{at, at + 33*time.Millisecond} {
			played := NewSession(log, Options{})
			sought, err := timeline.Seek(at)
			if err = errors.Join(err, played.PlayTo(at)); err != nil {
				t.Fatal(err)
			}
			if got, want := dump(sought), dump(played); got != want {
				t.Fatalf("at %v, seeking gives\n%s\nand playing gives\n%s", at, got, want)
			}
		}
	}
	if timeline.weight > checkpointBudget {
		t.Errorf("checkpoints weigh %d", timeline.weight)
	}
}

func TestGapMakesPositionsUnknown(t *testing.T) {
	source := mustOpen(t, "sample:village").Log.Cursor(ttap.Position{})
	log := ttap.NewMemory()
	var r record.Record
	for more, _ := source.Next(&r, 5*time.Second); more; more, _ = source.Next(&r, 5*time.Second) {
		if err := log.Append(r); err != nil {
			t.Fatal(err)
		}
	}
	gap := record.Record{Time: 5 * time.Second, Kind: record.Gap, Data: record.Marshal(record.Loss{Bytes: 9, Reason: "test"})}
	if err := errors.Join(log.Append(gap), log.Finish()); err != nil {
		t.Fatal(err)
	}
	c := loaded(t, log).Head().Connections()[0]
	entities := c.World.Entities(nil)
	if len(entities) == 0 || slices.ContainsFunc(entities, func(e model.Entity) bool { return e.Wire.Known || e.Drawn.Known }) {
		t.Errorf("entities: %+v", entities)
	}
	if f := c.Ledger.Findings(); len(f) == 0 || f[len(f)-1].Rule.Name != "recording-gap" {
		t.Errorf("findings: %+v", f)
	}
}

// BenchmarkAnalyse decodes and models real traffic that is already in memory.
func BenchmarkAnalyse(b *testing.B) {
	log := mustOpen(b, testenv.Shared(b, "captures/mobs-1.20.1.mcpr")).Log
	packets := 0
	for b.Loop() {
		s := NewSession(log, Options{})
		if err := s.PlayTo(log.Horizon()); err != nil {
			b.Fatal(err)
		}
		packets += s.Connections()[0].Ledger.Counters.Packets
	}
	b.ReportMetric(float64(packets)/b.Elapsed().Seconds(), "packets/s")
	b.ReportMetric(float64(b.N)*log.Horizon().Minutes()/b.Elapsed().Seconds(), "minutes/s")
}
