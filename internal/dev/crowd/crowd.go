// Package crowd makes heavy Minecraft traffic for benchmarks.
package crowd

import (
	"errors"
	"math"
	"testing"
	"time"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/helper/mcencode"
	"ticktap/model/event"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

const (
	// Protocol is the version that a crowd speaks: 1.21.4.
	Protocol = 769
	// Tick is the time between two of its server's ticks.
	Tick = 50 * time.Millisecond
	// Period is the ticks after which its motion repeats.
	Period = 60
)

// Crowd is mobs that walk in circles, each updated every 3 ticks, and displays
// that turn, each sent a frame every 2.
type Crowd struct {
	Mobs, Displays int
	Length         time.Duration
}

// Script is a crowd's packets.
type Script struct {
	// Prelude leads both sides into play, and Setup is what the server sends first there.
	Prelude []mcencode.Packet
	Setup   [][]byte
	ticks   [Period][][]byte
}

// At returns the server's packets for a tick.
func (s *Script) At(tick int) [][]byte { return s.ticks[tick%Period] }

// Script encodes the crowd.
func (c Crowd) Script() (*Script, error) {
	v, _ := protocol.Lookup(Protocol)
	enc, s := mcencode.New(v), &Script{}
	var err error
	s.Prelude, err = enc.Prelude(mcencode.Greeting{Login: event.Login{Name: "Walker"}, Host: "localhost", Port: 25565})
	add := func(to *[][]byte, e event.Event) {
		packet, failure := enc.Encode(record.ToClient, e)
		*to, err = append(*to, packet), errors.Join(err, failure)
	}
	add(&s.Setup, &event.Join{ID: 1, Dimension: "minecraft:overworld"})
	for i := range c.Mobs + c.Displays {
		id, kind, every := int32(i+2), "cow", 3
		if i >= c.Mobs {
			kind, every = "item_display", 2
		}
		kindID, _ := v.EntityTypeID(kind)
		add(&s.Setup, &event.Spawn{ID: id, Type: v.EntityType(kindID), Pos: event.Vec{float64(i % 100), 64, float64(i / 100)}})
		for tick := i % every; tick < Period; tick += every {
			sin, cos := math.Sincos(2 * math.Pi * float64(tick+i) / Period)
			if i < c.Mobs {
				add(&s.ticks[tick], &event.Move{ID: id, HasPos: true, Delta: event.Delta{int32(1500 * sin), 0, int32(1500 * cos)}, OnGround: true})
				continue
			}
			add(&s.ticks[tick], &event.Metadata{
				ID: id, Set: event.FieldStartDelay | event.FieldDuration | event.FieldTranslation,
				Duration: 2, Transform: event.Transform{Translation: event.Vec{sin, 0, cos}},
			})
		}
	}
	return s, err
}

// Write appends the records that a tap would make of the crowd.
func (c Crowd) Write(sink record.Sink) error {
	s, err := c.Script()
	add := func(r record.Record) {
		if r.Conn = 1; err == nil {
			err = sink.Append(r)
		}
	}
	add(record.Record{Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.Minecraft, Source: record.Proxy})})
	for _, p := range s.Prelude {
		add(record.Record{Kind: record.Binary, Dir: p.Dir, Data: p.Data})
	}
	for _, data := range s.Setup {
		add(record.Record{Kind: record.Binary, Data: data})
	}
	for tick := 2; err == nil && time.Duration(tick)*Tick < c.Length; tick++ {
		for _, data := range s.At(tick) {
			add(record.Record{Time: time.Duration(tick)*Tick + Tick/2, Kind: record.Binary, Data: data})
		}
	}
	return err
}

// Record returns the crowd as a finished recording.
func (c Crowd) Record(tb testing.TB) *ttap.Log { return finished(tb, c.Write) }

func finished(tb testing.TB, write func(record.Sink) error) *ttap.Log {
	log := ttap.NewMemory()
	tb.Cleanup(func() { log.Close() })
	if err := errors.Join(write(log), log.Finish()); err != nil {
		tb.Fatal(err)
	}
	return log
}
