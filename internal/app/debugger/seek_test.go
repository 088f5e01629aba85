package debugger

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"ticktap/internal/dev/crowd"
	"ticktap/replay"
)

// BenchmarkSeek seeks about in an hour of 600 mobs, which is 4,000 packets a
// second, and gathers the history that the screen shows there.
func BenchmarkSeek(b *testing.B) {
	log := crowd.Crowd{Mobs: 600, Length: time.Hour}.Record(b)
	d := New(replay.NewTimeline(log, replay.Options{}), Options{Paused: true})
	if err := errors.Join(d.Settle(), log.Err()); err != nil {
		b.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var took []time.Duration
	for b.Loop() {
		began := time.Now()
		d.Seek(time.Duration(random.Int64N(int64(time.Hour))))
		d.History("2")
		took = append(took, time.Since(began))
	}
	b.ReportMetric(float64(slices.Max(took).Milliseconds()), "worst-ms")
}
