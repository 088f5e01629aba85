package colyseus

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"ticktap/decode/message"
	"ticktap/decode/value"
	"ticktap/model/event"
	"ticktap/replay/record"
)

var (
	opening = record.Opening{URL: "ws://localhost/process/room?sessionId=me"}
	lines   = map[string]string{"0.15": "0.15", "0.16": "0.16 or 0.17", "0.17": "0.16 or 0.17", "0.18": "0.18"}
)

// fixture returns messages that a line's schema library encoded, and as JSON the states that it decoded from them.
func fixture(t testing.TB, line string) (messages, states []string) {
	text, err := os.ReadFile("testdata/" + line + ".txt")
	if err != nil || len(text) == 0 {
		t.Fatal("no fixture:", err)
	}
	for row := range strings.Lines(string(text)) {
		m, state, _ := strings.Cut(strings.TrimSpace(row), " ")
		messages, states = append(messages, m), append(states, state)
	}
	return messages, states
}

// binary reads hex, which starts with ">" for a client's message.
func binary(t testing.TB, text string) *record.Record {
	r := &record.Record{Kind: record.Binary}
	text, fromClient := strings.CutPrefix(strings.ReplaceAll(text, " ", ""), ">")
	if fromClient {
		r.Dir = record.ToServer
	}
	var err error
	if r.Data, err = hex.DecodeString(text); err != nil {
		t.Fatal(err)
	}
	return r
}

// expect feeds messages and compares a summary of the last one's events.
func expect(t *testing.T, d *Decoder, want string, messages ...string) {
	t.Helper()
	var got []string
	for _, m := range messages {
		got = nil
		d.Decode(binary(t, m), 1, func(p *event.Packet) {
			for _, e := range p.Events {
				got = append(got, summary(e)...)
			}
		})
	}
	if text := strings.Join(got, "; "); text != want {
		t.Errorf("got %q, want %q", text, want)
	}
}

func summary(e event.Event) (parts []string) {
	switch e := e.(type) {
	case *event.Hello:
		return []string{fmt.Sprint(e.Decoding, " ", e.Self, " ", e.TickRate)}
	case *event.Input:
		return []string{fmt.Sprint("input ", e.Number)}
	case *event.Trouble:
		return []string{e.Detail}
	case *event.Snapshot:
		if e.Unit == event.Millis {
			parts = append(parts, fmt.Sprint(e.Stamp, " ms"))
		}
		for _, u := range e.Entities {
			if u.Set.Has(event.PartPos) {
				parts = append(parts, strings.TrimSpace(fmt.Sprint(u.Type, " ", u.ID, " ", u.Pos[:2], " ", u.Label)))
			}
			if u.Set.Has(event.PartAck) {
				parts = append(parts, fmt.Sprint(u.ID, " ack ", u.Ack))
			}
		}
		for _, id := range e.Removed {
			parts = append(parts, "-"+id)
		}
	}
	return parts
}

func plain(v value.Value) any {
	list, fields := []any{}, map[string]any{}
	for _, member := range v.Members() {
		item := plain(member)
		list, fields[string(member.Key())] = append(list, item), item
	}
	return map[value.Kind]any{value.Array: list, value.Object: fields, value.Number: v.Float(), value.String: string(v.Bytes())}[v.Kind()]
}

func TestStateEqualsTheLibrarys(t *testing.T) {
	for line := range lines {
		messages, states := fixture(t, line)
		r := NewReader(opening)
		for i, m := range messages {
			var got, want any
			err := r.Read(binary(t, m), func(m *message.Message) { got = plain(m.Root) })
			if i > 0 && json.Unmarshal([]byte(states[i]), &want) != nil || err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s, message %d: got %v (%v), want %s", line, i, got, err, states[i])
			}
			r = r.Clone()
		}
	}
}

func TestEntities(t *testing.T) {
	for line, version := range lines {
		t.Run(line, func(t *testing.T) {
			m, _ := fixture(t, line)
			if !Recognise(record.Opening{}, binary(t, m[0])) {
				t.Error("the join isn't recognised")
			}
			d := New(opening)
			expect(t, d, "Colyseus "+version+" me 0", m[0])
			expect(t, d, "", m[1], m[2])
			expect(t, d.Clone(), "me [3 2] Ann", m[3])
			expect(t, d, "me [3 2] Ann", m[3])
			expect(t, d, "s2 [7 1]", m[4], m[5])
			expect(t, d, "-s1", m[6])
			expect(t, d, "", m[7])
			expect(t, d, "-boss", m[8])
			expect(t, d, "-s2; -s3", m[9])
		})
	}
}

func TestStampsInputsAndReconnect(t *testing.T) {
	m, _ := fixture(t, "0.18")
	d := New(opening)
	expect(t, d, "Colyseus 0.18 me 30", m[0]+"02 03 07 1e 32")
	expect(t, d, "input 2", m[1], ">93 3e 8001", ">93 22")
	expect(t, d, "175 ms; me ack 1", "8f af000000 01000000")

	next := New(opening)
	next.Resume(d)
	expect(t, next, "input 1; input 2", "0a 0178 06736368656d61 00", m[1], ">14 01 00 028001")
	expect(t, next, "input 3", ">94 03 64000000 21 21 01 00 00 00")
	expect(t, next, "", ">14 01 00 00")
	expect(t, next, "me [3 2] Ann", m[3])
}

func TestAMissedHandshakeIsSaidOnce(t *testing.T) {
	const patch = "0f 810d000000 ff03 80ca00009c41 ff01 4001"
	if !Recognise(opening, binary(t, patch)) || Recognise(record.Opening{URL: "ws://localhost/game"}, binary(t, patch)) {
		t.Error("only a room's URL makes a patch Colyseus")
	}
	d := New(opening)
	expect(t, d, "Colyseus me 0; patch (s2c): "+errNoHandshake.Error(), patch)
	expect(t, d, "", patch)
}

func TestVersionsWithoutAToken(t *testing.T) {
	m, _ := fixture(t, "0.15")
	join := "0a" + strings.TrimPrefix(m[0], "0a0178")
	if !Recognise(record.Opening{}, binary(t, join)) {
		t.Error("the join isn't recognised")
	}
	d := New(opening)
	expect(t, d, "Colyseus 0.14 me 0", join)
	expect(t, d, "me [3 2] Ann", m[1:4]...)

	// Version 0.5 of @colyseus/schema wrote this reflection.
	d = New(opening)
	expect(t, d, "Colyseus 0.13 or older me 0; join (s2c): "+errTooOld.Error(), "0a 06736368656d61 0001010000000101010000a17801a66e756d626572c1c10100")
	expect(t, d, "", "0e 0001")
	expect(t, New(opening), `Colyseus me 0; join (s2c): the room uses the serializer "fossil-delta", and only "schema" can be read`, "0a 0c666f7373696c2d64656c7461")
}

func TestRoomMessageWithRecords(t *testing.T) {
	var got string
	err := NewReader(opening).Read(binary(t, ">0d a46d6f7665 d47240 91a178 cb3ff8000000000000"), func(m *message.Message) {
		got = fmt.Sprint(m.Event, " ", plain(m.Root))
	})
	if err != nil || got != "move map[x:1.5]" {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzDecode(f *testing.F) {
	for line := range lines {
		m, _ := fixture(f, line)
		for _, patch := range m[2:] {
			f.Add(binary(f, m[0]).Data, binary(f, m[1]).Data, binary(f, patch).Data)
		}
	}
	f.Fuzz(func(t *testing.T, join, state, patch []byte) {
		d, r := New(opening), NewReader(opening)
		for i, data := range [][]byte{join, state, patch, patch, patch} {
			rec, packets := &record.Record{Kind: record.Binary, Dir: record.Dir(i / 4), Data: data}, 0
			if d.Decode(rec, i, func(*event.Packet) { packets++ }); packets != 1 {
				t.Fatalf("%d packets for one message", packets)
			}
			if err := r.Read(rec, func(*message.Message) {}); err != nil && strings.Contains(err.Error(), "\n") {
				t.Fatalf("an error of several lines: %q", err)
			}
		}
	})
}

func BenchmarkPatch(b *testing.B) {
	m, _ := fixture(b, "0.18")
	d, patch, emit := New(opening), binary(b, m[3]), func(*event.Packet) {}
	d.Decode(binary(b, m[0]), 1, emit)
	d.Decode(binary(b, m[1]), 2, emit)
	b.ReportAllocs()
	for b.Loop() {
		patch.Data[len(patch.Data)-1] ^= 1 // the new x
		d.Decode(patch, 3, emit)
	}
}
