package crowd

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// Stream is a game of the native protocol, whose entities all move in each of 30 snapshots a second.
type Stream struct{ Entities, Snapshots int }

// Write appends the records that a tap would make of the stream.
func (s Stream) Write(sink record.Sink) error {
	const rate = 30
	err := errors.Join(
		sink.Append(record.Record{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})}),
		sink.Append(record.Record{Conn: 1, Kind: record.Text, Data: fmt.Appendf(nil, `{"ticktap":1,"tick_rate":%d}`, rate)}))
	var text []byte
	for tick := 0; tick < s.Snapshots && err == nil; tick++ {
		text = fmt.Appendf(text[:0], `{"tick":%d,"entities":[`, tick)
		for i := range s.Entities {
			sin, cos := math.Sincos(float64(tick+i) / rate)
			text = fmt.Appendf(text, `{"id":"e%d","pos":[%.3f,%.3f]},`, i, float64(i%100*10)+3*sin, float64(i/100*10)+3*cos)
		}
		text = append(text[:len(text)-1], "]}"...)
		err = sink.Append(record.Record{Time: time.Duration(tick) * time.Second / rate, Conn: 1, Kind: record.Text, Data: text})
	}
	return err
}

// Record returns the stream as a finished recording.
func (s Stream) Record(tb testing.TB) *ttap.Log { return finished(tb, s.Write) }
