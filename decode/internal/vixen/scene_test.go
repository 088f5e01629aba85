package vixen

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"time"

	"ticktap/model/event"
	"ticktap/replay/record"
)

// writer builds a snapshot.
type writer struct {
	data []byte
	size int
}

func (w *writer) bits(v uint32, n uint8) *writer {
	for i := range n {
		if w.size%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.size/8] |= byte(v>>i&1) << (w.size % 8)
		w.size++
	}
	return w
}

func (w *writer) varint(v uint32) *writer {
	for _, group := range binary.AppendUvarint(nil, uint64(v)) {
		w.bits(uint32(group), 8)
	}
	return w
}

func at(tick uint32, removed ...uint32) *writer {
	w := new(writer).bits(0x01060200, 32).bits(tick, 32)
	for _, id := range removed {
		w.bits(1, 1).varint(id)
	}
	return w.bits(0, 1)
}

// whole adds a record. Lanes that are left out are 0.
func (w *writer) whole(id, index uint32, lanes []lane, codes ...uint32) *writer {
	w.bits(1, 1).varint(id).varint(index).bits(0, 2)
	for i, l := range lanes {
		w.bits(append(codes, make([]uint32, len(lanes))...)[i], l.width)
	}
	return w
}

var pose = named(transformName).lanes

// place adds a transform, at index 0, with x so many codes from the middle.
func (w *writer) place(id, x uint32) *writer {
	return w.whole(id, 0, pose, 1<<15+x, 1<<15, 1<<15, 3, 512, 512, 512)
}

// step adds a delta of a transform's x.
func (w *writer) step(id, back uint32, by int32) *writer {
	w.bits(1, 1).varint(id).varint(0).bits(0, 1).bits(1, 1).bits(back-1, 4)
	return w.bits(1, 1).bits(1, 2).bits(uint32(by<<1^by>>31), 8).bits(0, 7)
}

func (w *writer) end() []byte { return w.bits(0, 1).data }

func join(manifest uint32) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte{0, 0, 1, 1, 0, 0, 0, 0}, manifest), 0, 0)
}

func welcome(player byte, tick uint32) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte{0, 0, 2, player}, tick), 0, 0)
}

func timed(kind byte, id, tick uint32) []byte {
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32([]byte{0, 2, kind}, id), tick)
}

func describe(tb testing.TB, types string) *Components {
	tb.Helper()
	c, err := ParseComponents(`{"components":[` + types + `]}`)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

const transformJSON = `{"name":"` + transformName + `"}`

type scene struct {
	testing.TB
	*Decoder
	now time.Duration
}

func newScene(tb testing.TB, manifest uint32, c *Components) *scene {
	s := &scene{TB: tb, Decoder: New(Setup{Components: c})}
	s.send(record.ToServer, join(manifest))
	s.send(record.ToClient, welcome(7, 0))
	return s
}

// send returns the events of a message in short.
func (s *scene) send(dir record.Dir, data []byte) string {
	var said []string
	s.now += 10 * time.Millisecond
	s.Decode(&record.Record{Time: s.now, Kind: record.Binary, Dir: dir, Data: data}, 1, func(p *event.Packet) {
		for _, e := range p.Events {
			switch e := e.(type) {
			case *event.Snapshot:
				said = append(said, fmt.Sprintf("tick %.0f", e.Stamp))
				for _, id := range e.Removed {
					said = append(said, "-"+id)
				}
				for _, u := range e.Entities {
					if said = append(said, u.ID+u.Label); u.Set.Has(event.PartX) {
						said[len(said)-1] += fmt.Sprintf("@%.0f", (u.Pos[0]+1000)/2000*65535-1<<15)
					}
				}
			case *event.Trouble:
				said = append(said, string(e.What))
			case *event.RoundTrip:
				said = append(said, fmt.Sprintf("%g ms to tick %.0f", e.Millis, e.Tick))
			case *event.Hello:
				if e.Self != "" {
					said = append(said, "self "+e.Self)
				}
			}
		}
	})
	return strings.Join(said, ", ")
}

func (s *scene) expect(w *writer, want string) {
	s.Helper()
	if got := s.send(record.ToClient, w.end()); got != want {
		s.Errorf("got %q, want %q", got, want)
	}
}
