package replay

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"ticktap/internal/dev/testenv"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// streams is a log in which each connection gets the same ticks of a native stream at 30 Hz. entities appends those of a tick.
func streams(tb testing.TB, conns, ticks int, entities func(text []byte, conn, tick int) []byte) *ttap.Log {
	log := ttap.NewMemory()
	tb.Cleanup(func() { log.Close() })
	var err error
	for conn := 1; conn <= conns; conn++ {
		err = errors.Join(err,
			log.Append(record.Record{Conn: conn, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})}),
			log.Append(record.Record{Conn: conn, Kind: record.Text, Data: []byte(`{"ticktap":1,"tick_rate":30}`)}))
	}
	for tick := range ticks {
		for conn := 1; conn <= conns; conn++ {
			text := entities(fmt.Appendf(nil, `{"tick":%d,"entities":[`, tick), conn, tick)
			text = append(text[:len(text)-1], "]}"...)
			err = errors.Join(err, log.Append(record.Record{Time: time.Duration(tick) * time.Second / 30, Conn: conn, Kind: record.Text, Data: text}))
		}
	}
	if err := errors.Join(err, log.Finish()); err != nil {
		tb.Fatal(err)
	}
	return log
}

// circling is so many entities that all move in each tick.
func circling(n int) func([]byte, int, int) []byte {
	return func(text []byte, _, tick int) []byte {
		for id := range n {
			sin, cos := math.Sincos(float64(tick)/10 + float64(id))
			text = fmt.Appendf(text, `{"id":"e%d","pos":[%.3f,0,%.3f]},`, id, float64(id%100)+sin, float64(id/100)+cos)
		}
		return text
	}
}

func benchPlay(b *testing.B, log *ttap.Log) {
	for b.Loop() {
		if err := NewSession(log, Options{}).PlayTo(log.Horizon()); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkGrowing adds an entity in each tick, and removes none.
func BenchmarkGrowing(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			benchPlay(b, streams(b, 1, n, func(text []byte, _, tick int) []byte {
				return fmt.Appendf(text, `{"id":"e%d","pos":[%d,0,0]},`, tick, tick)
			}))
		})
	}
}

func BenchmarkConnections(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { benchPlay(b, streams(b, n, 100, circling(5))) })
	}
}

func BenchmarkAllMoving(b *testing.B) { benchPlay(b, streams(b, 1, 60, circling(10_000))) }

func BenchmarkVillage(b *testing.B) {
	benchPlay(b, mustOpen(b, testenv.Shared(b, "captures/village-1.16.5.mcpr")).Log)
}
