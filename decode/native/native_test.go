package native

import (
	"flag"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ticktap/model/event"
	"ticktap/replay/record"
)

func TestMain(m *testing.M) {
	// A fixed default, which -rapid.seed overrides.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func decode(dir record.Dir, message []byte) (packet *event.Packet) {
	New().Decode(&record.Record{Kind: record.Binary, Dir: dir, Data: message}, 1, func(p *event.Packet) { packet = p })
	return packet
}

// retell gives a packet's name, then its events as messages and its trouble after "!".
func retell(t *testing.T, p *event.Packet) string {
	out := []byte(p.Name)
	for _, e := range p.Events {
		var err error
		if trouble, ok := e.(*event.Trouble); ok {
			_, cause, _ := strings.Cut(trouble.Detail, ": ")
			out = append(out, " ! "+cause...)
		} else if out, err = Append(append(out, ' '), e); err != nil {
			t.Fatal(err)
		}
	}
	return string(out)
}

var fromServer = map[string]string{
	`{"ticktap":1,"tick_rate":30,"self":7,"tick":1,"mark":"a"}`:                                                                     `hello {"ticktap":1,"tick_rate":30,"self":"7"} {"mark":"a"} {"tick":1,"entities":[]}`,
	`{"time":5,"entities":[{"id":18446744073709551615,"pos":[1,2],"rot":[0,0,0,2],"parent":null,"vel":null,"hp":3}],"removed":[4]}`: `snapshot {"time":5,"entities":[{"id":"18446744073709551615","pos":[1,2,0],"rot":[0,0,0,2],"parent":null}],"removed":["4"]}`,
	`{"entities":[{"id":"a","pos":{"y":0},"ack":4.0,"mode":null}]}`:                                                                 `snapshot {"entities":[{"id":"a","pos":{"y":0},"ack":4,"mode":""}]}`,
	`{"chat":"hi","time":"12:00","self":true}`:                                                                                      `message`,
	`[1]`:                          `message`,
	`{"input":1}`:                  `message`,
	`{"mark":null}`:                `mark {"mark":null}`,
	`{"mark":3}`:                   `mark ! "mark" must be a string, not 3`,
	`{"tick":NaN}`:                 `message ! not JSON: expected a value at byte 9, found "NaN}"`,
	`{"tick":1e999}`:               `snapshot ! "tick" must be a number within ±1e15, not 1e999`,
	`{"ticktap":1,"tick_rate":0}`:  `hello ! "tick_rate" must be from 0.1 to 1000 ticks a second, not 0`,
	`{"entities":{}}`:              `snapshot ! "entities" must be an array, not an object`,
	`{"entities":[{"pos":[1,2]}]}`: `snapshot ! an entity has no "id"`,
	`{"entities":[{"id":"a","rot":[0,0,0,0]}]}`:                      `snapshot {"entities":[{"id":"a","rot":[0,0,0,0]}]}`,
	`{"tick":2,"entities":[{"pos":[null,0],"id":"a"},{"id":"b"},7]}`: `snapshot {"tick":2,"entities":[{"id":"b"}]} ! entity "a": "pos" must hold numbers within ±1e15, not null, and 1 more`,
	`{"correction":{"id":"me","from":[1],"to":[1,2]}}`:               `correction ! entity "me": "from" must be 2 or 3 numbers, not an array of 1`,
}

func TestMessages(t *testing.T) {
	for dir, cases := range map[record.Dir]map[string]string{record.ToClient: fromServer, record.ToServer: {
		`{"input":41,"pos":[1,2,3],"tick":9}`: `input {"input":41,"pos":[1,2,3]}`,
		`{"input":1.5}`:                       `input ! "input" must be a whole number within ±1e15, not 1.5`,
	}} {
		for message, want := range cases {
			if got := retell(t, decode(dir, []byte(message))); got != want {
				t.Errorf("%s\n got %s\nwant %s", message, got, want)
			}
		}
	}
}

func FuzzDecodedEventsCanBeWritten(f *testing.F) {
	for message := range fromServer {
		f.Add([]byte(message), false)
	}
	f.Fuzz(func(t *testing.T, message []byte, fromClient bool) {
		dir := record.ToClient
		if fromClient {
			dir = record.ToServer
		}
		retell(t, decode(dir, message)) // fails for a number that isn't finite
	})
}

var (
	anyID     = rapid.StringN(1, 8, -1)
	anyNumber = rapid.Float64Range(-event.MaxNumber, event.MaxNumber)
	anyCount  = rapid.Int64Range(-event.MaxNumber, event.MaxNumber)
	anyVec    = rapid.Custom(func(t *rapid.T) event.Vec { return event.Vec(rapid.SliceOfN(anyNumber, 3, 3).Draw(t, "axes")) })
	anyRot    = rapid.Map(anyNumber, func(a float64) event.Quat { return event.Quat{0, math.Sin(a), 0, math.Cos(a)} })
)

func maybe[T any](t *rapid.T, u *event.Update, part event.Parts, g *rapid.Generator[T]) (v T) {
	if !rapid.Bool().Draw(t, "set") {
		return v
	}
	u.Set |= part
	return g.Draw(t, "part")
}

func anyUpdate(t *rapid.T) event.Update {
	u, text := &event.Update{ID: anyID.Draw(t, "id")}, rapid.String()
	for i := range u.Pos {
		u.Pos[i] = maybe(t, u, event.PartX<<i, anyNumber)
	}
	u.Type, u.Label = maybe(t, u, event.PartType, text), maybe(t, u, event.PartLabel, text)
	u.Parent, u.Mode = maybe(t, u, event.PartParent, text), maybe(t, u, event.PartMode, text)
	u.Vel, u.AngVel = maybe(t, u, event.PartVel, anyVec), maybe(t, u, event.PartAngVel, anyVec)
	u.Teleport, u.Ack = maybe(t, u, event.PartTeleport, anyCount), maybe(t, u, event.PartAck, anyCount)
	u.Rot, u.Body = maybe(t, u, event.PartRot, anyRot), maybe(t, u, event.PartBody, rapid.Bool())
	return *u
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id, vec := anyID.Draw(t, "id"), anyVec.Draw(t, "vec")
		for _, e := range []event.Event{
			&event.Hello{TickRate: rapid.Float64Range(minTickRate, maxTickRate).Draw(t, "rate"), Self: id},
			&event.Snapshot{
				Stamp: vec[0], Unit: rapid.SampledFrom([]event.StampUnit{event.Ticks, event.Millis}).Draw(t, "unit"),
				Entities: rapid.SliceOfN(rapid.Custom(anyUpdate), 1, 4).Draw(t, "entities"), Removed: []string{id},
			},
			&event.Input{Number: anyCount.Draw(t, "input"), HasPos: true, Pos: vec}, &event.Input{},
			&event.Correction{ID: id, How: "rollback", HasPos: true, From: vec}, &event.Correction{},
			&event.Mark{Segment: id}, &event.Mark{},
		} {
			dir := record.ToClient
			if e.Kind() == "input" {
				dir = record.ToServer
			}
			message, err := Append(nil, e)
			if got := decode(dir, message).Events; err != nil || !reflect.DeepEqual(got, []event.Event{e}) {
				t.Fatalf("%s (%v) decodes to %+v, want %+v", message, err, got, e)
			}
		}
	})
}

// crowd is a snapshot of 1,000 entities whose numbers have so many decimal places.
func crowd(places int) *record.Record {
	entities := make([]string, 1000)
	for i := range entities {
		s, c := math.Sincos(float64(i))
		entities[i] = fmt.Sprintf(`{"id":"npc-%d","pos":[%.[2]*[3]f,1,%.[2]*[4]f],"rot":[0,%.[2]*[5]f,0,%.[2]*[6]f]}`, i, places, 50*s, 50*c, s, c)
	}
	return &record.Record{Kind: record.Text, Data: []byte(`{"tick":1,"entities":[` + strings.Join(entities, ",") + `]}`)}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	d, r, entities := New(), crowd(16), 0
	count := func(p *event.Packet) { entities = len(p.Events[0].(*event.Snapshot).Entities) }
	if n := testing.AllocsPerRun(3, func() { d.Decode(r, 1, count) }); n > 0 || entities != 1000 {
		t.Errorf("%v allocations for %d entities", n, entities)
	}
}

func BenchmarkThousandEntities(b *testing.B) {
	for _, places := range []int{4, 16} {
		b.Run(fmt.Sprint(places, " places"), func(b *testing.B) {
			d, r := New(), crowd(places)
			b.SetBytes(int64(len(r.Data)))
			for b.Loop() {
				d.Decode(r, 1, func(*event.Packet) {})
			}
		})
	}
}
