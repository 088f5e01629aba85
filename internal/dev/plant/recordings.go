package plant

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"ticktap/decode/minecraft/protocol"
	"ticktap/decode/native"
	"ticktap/internal/helper/mcencode"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// Recordings returns the records of each kind of game, by name. Each has findings that quote the game.
func Recordings(tb testing.TB, marker string) map[string][]record.Record {
	tb.Helper()
	return map[string][]record.Record{
		"minecraft": connection(tb, record.Minecraft, marker, (*scene).minecraft),
		"native":    connection(tb, record.WebSocket, marker, (*scene).native),
		"unreal":    connection(tb, record.Unreal, marker, (*scene).unreal),
		"guessed":   connection(tb, record.WebSocket, marker, (*scene).guessed),
	}
}

const (
	tickRate = 20
	tick     = time.Second / tickRate
	// A scene moves for ticks, and stalls half way for long enough to starve any client.
	ticks, stall = 80, time.Second
)

type scene struct {
	tb      testing.TB
	marker  string
	now     time.Duration
	records []record.Record
}

// connection returns one connection: what play sends, among a record of every other kind.
func connection(tb testing.TB, game record.Game, marker string, play func(*scene)) []record.Record {
	s := &scene{tb: tb, marker: marker}
	s.add(record.Open, record.ToClient, record.Marshal(*Fill(&record.Opening{Game: game}, marker)))
	s.add(record.Setting, record.ToClient, record.Marshal(*Fill(&record.KeyValue{}, marker)))
	s.add(record.Setting, record.ToClient, record.Marshal(*Fill(&record.KeyValue{Key: "lag"}, marker)))
	s.add(record.RoundTrip, record.ToClient, record.Marshal(*Fill(&record.Ping{Micros: 1}, marker)))
	s.add(record.Mark, record.ToClient, []byte(marker))
	s.now += tick
	play(s)
	s.add(record.Gap, record.ToClient, record.Marshal(*Fill(&record.Loss{}, marker)))
	for _, kind := range []record.Kind{record.Text, record.Binary, record.Opaque, record.Derived, record.Seen, math.MaxUint8, record.Close} {
		s.add(kind, record.ToClient, []byte(marker))
	}
	return s.records
}

func (s *scene) add(kind record.Kind, dir record.Dir, data []byte) {
	s.records = append(s.records, record.Record{Time: s.now, Conn: 1, Kind: kind, Dir: dir, Data: data})
}

func (s *scene) must(err error) {
	if err != nil {
		s.tb.Fatal(err)
	}
}

func (s *scene) eachTick(send func(n int)) {
	for n := range ticks {
		if n < ticks/2 || n >= ticks/2+int(stall/tick) {
			send(n)
		}
		s.now += tick
	}
}

// everyEvent sends each kind of event that encode has a form for.
func (s *scene) everyEvent(kind record.Kind, encode func(record.Dir, event.Event) ([]byte, error)) {
	for _, dir := range []record.Dir{record.ToServer, record.ToClient} {
		for _, e := range Events() {
			switch e.(type) {
			case *event.Reconfigure, *event.Bundle, *event.TickRate: // they would stop what follows
				continue
			}
			if data, err := encode(dir, Fill(e, s.marker)); err == nil {
				s.add(kind, dir, data)
			}
		}
	}
}

func (s *scene) minecraft() {
	const v1_21 = 767
	version, _ := protocol.Lookup(v1_21)
	encoder := mcencode.New(version)
	prelude, err := encoder.Prelude(*Fill(&mcencode.Greeting{}, s.marker))
	s.must(err)
	for _, packet := range prelude {
		s.add(record.Binary, packet.Dir, packet.Data)
	}
	send := func(events ...event.Event) {
		for _, e := range events {
			data, err := encoder.Encode(record.ToClient, Fill(e, s.marker))
			s.must(err)
			s.add(record.Binary, record.ToClient, data)
		}
	}
	s.everyEvent(record.Binary, func(dir record.Dir, e event.Event) ([]byte, error) {
		if _, ends := e.(*event.Disconnect); ends {
			return nil, fmt.Errorf("a %s comes last", e.Kind())
		}
		return encoder.Encode(dir, e)
	})
	send(&event.Join{ID: 1}, &event.Chunk{Loaded: true}, &event.PlayerList{},
		&event.Spawn{ID: 2, Type: &event.EntityType{Name: "player"}},
		&event.Spawn{ID: 3, Type: &event.EntityType{Name: "text_display"}},
		&event.Metadata{ID: 3, Set: event.FieldName | event.FieldContent, Mismatches: []event.Mismatch{{Index: 1}}})
	s.eachTick(func(n int) {
		send(&event.Teleport{ID: 2, Pos: event.Vec{float64(n) / 10}}, &event.Teleport{ID: 3, Pos: event.Vec{0, 0, float64(n) / 10}})
	})
	send(&event.Disconnect{})
}

func (s *scene) native() {
	encode := func(_ record.Dir, e event.Event) ([]byte, error) { return native.Append(nil, e) }
	send := func(dir record.Dir, e event.Event) {
		data, err := encode(dir, Fill(e, s.marker))
		s.must(err)
		s.add(record.Text, dir, data)
	}
	const named = event.PartPos | event.PartType | event.PartLabel | event.PartMode
	send(record.ToClient, &event.Hello{TickRate: tickRate})
	s.eachTick(func(n int) {
		pos := event.Vec{float64(n) / 10}
		send(record.ToClient, &event.Snapshot{Stamp: float64(n), Unit: event.Ticks, Removed: []string{s.marker + "gone"}, Entities: []event.Update{
			{Set: named, Pos: pos},
			{ID: "other" + s.marker, Set: named, Pos: pos.Mul(2)},
			{ID: "rider" + s.marker, Set: named | event.PartParent, Parent: s.marker + "missing"},
		}})
		if n == ticks/4 {
			send(record.ToServer, &event.Mark{})
			send(record.ToServer, &event.Correction{HasPos: true, To: pos})
		}
	})
	s.everyEvent(record.Text, encode)
}

// unreal has the marker in every name of a line, and in what ticktap doesn't read.
func (s *scene) unreal() {
	marked := strings.NewReplacer("MARKER", s.marker)
	s.eachTick(func(n int) {
		s.add(record.Text, record.ToClient, fmt.Appendf(nil, "ClientMove Time %d Position X=%[1]d Y=2 Z=0 Mode %s", n, s.marker))
		s.add(record.Text, record.ToClient, []byte(marked.Replace(fmt.Sprintf("*** Client: Error for MARKER at Time=%d is 2 MARKER "+
			"ClientLoc(X=%[1]d Y=2 Z=0) ServerLoc(X=%[1]d Y=0 Z=0) NewBase: /MARKER.MARKER:MARKER NewBone: MARKER SavedMoves 7", n))))
	})
	for _, line := range []string{"AdvanceToNextMode: MARKER from MARKER to MARKER", "Engine Version: 5.4.1-MARKER", "ServerMove: TimeStamp expired: 1, CurrentTimeStamp: 9, Character: MARKER"} {
		s.add(record.Text, record.ToClient, []byte(marked.Replace(line)))
	}
}

// guessed is a game's own JSON, with the marker in keys as well as values.
func (s *scene) guessed() {
	quoted, err := json.Marshal(s.marker)
	s.must(err)
	marked := strings.NewReplacer("MARKER", string(quoted[1:len(quoted)-1]))
	s.eachTick(func(n int) {
		list := func(id int) string {
			return fmt.Sprintf(`[{"id":"MARKER%d","name":"MARKER","x":%d,"y":%d,"MARKER":"MARKER"}]`, id, id*n, 100*id-n)
		}
		text := fmt.Sprintf(`{"type":"state","time":%d,"units":{"players":%s,"MARKER":%s,"otherMARKER":%s}}`, s.now.Milliseconds(), list(1), list(2), list(3))
		s.add(record.Text, record.ToClient, []byte(marked.Replace(text)))
	})
	s.add(record.Text, record.ToServer, []byte(marked.Replace(`{"type":"MARKER","MARKER":"MARKER"}`)))
}
