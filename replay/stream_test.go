package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"testing"
	"time"

	"ticktap/internal/dev/testenv"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/snapshot"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// The probes come from the Vixen engine's own buffer.
func TestJitteryStreamMatchesTheEngine(t *testing.T) {
	client, err := snapshot.Choose("vixen", []string{"delay=100ms", "clock=first"})
	if err != nil {
		t.Fatal(err)
	}
	s := NewSession(mustOpen(t, testenv.Shared(t, "vectors/jittery-stream.jsonl")).Log, Options{Client: client})
	f, err := os.Open(testenv.Shared(t, "vectors/jittery-stream.expected.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	probes := 0
	for lines := json.NewDecoder(f); lines.More(); probes++ {
		var want struct {
			AtMs  int `json:"at_ms"`
			ID    string
			Drawn event.Vec
			State model.State
		}
		if err := lines.Decode(&want); err != nil {
			t.Fatal(err)
		}
		if err := s.PlayTo(time.Duration(want.AtMs) * time.Millisecond); err != nil {
			t.Fatal(err)
		}
		if e, _ := s.Connections()[0].World.Entity(want.ID); e.State != want.State || e.Drawn.Sub(want.Drawn).Len() > 1e-3 {
			t.Errorf("got %s at %v, want %+v", e.State, e.Drawn, want)
		}
	}
	if probes < 50 {
		t.Errorf("only %d probes were read", probes)
	}
}

// BenchmarkStream decodes and models 1,000 moving entities at 60 Hz.
func BenchmarkStream(b *testing.B) {
	const rate, seconds = 60, 4
	log := ttap.NewMemory()
	defer log.Close()
	err := errors.Join(
		log.Append(record.Record{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})}),
		log.Append(record.Record{Conn: 1, Kind: record.Text, Data: []byte(`{"ticktap":1,"tick_rate":60}`)}))
	for tick := range rate * seconds {
		text := fmt.Appendf(nil, `{"tick":%d,"entities":[`, tick)
		for id := range 1000 {
			sin, cos := math.Sincos(float64(tick+id) / rate)
			text = fmt.Appendf(text, `{"id":"e%d","pos":[%.3f,0,%.3f],"rot":[0,%.4f,0,%.4f]},`, id, 20*sin, 20*cos, sin, cos)
		}
		text = append(text[:len(text)-1], "]}"...)
		err = errors.Join(err, log.Append(record.Record{Time: time.Duration(tick) * time.Second / rate, Conn: 1, Kind: record.Text, Data: text}))
	}
	if err := errors.Join(err, log.Finish()); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if err := NewSession(log, Options{}).PlayTo(log.Horizon()); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(seconds*float64(b.N)/b.Elapsed().Seconds(), "×realtime")
}
