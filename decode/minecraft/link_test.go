package minecraft

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"ticktap/model/event"
	"ticktap/replay/record"
)

const s2c, c2s = record.ToClient, record.ToServer

// Pieces of packets, and what they mean.
const (
	someUUID = " 00112233445566778899aabbccddeeff "
	somePos  = " 3ff0000000000000 4050000000000000 c004000000000000 " // 1, 64, -2.5
	zeroVec  = " 0000000000000000 0000000000000000 0000000000000000 "
	someLook = " 42b40000 c2340000 " // 90, -45
	wantPose = `"pos":[1,64,-2.5],"yaw":90,"pitch":-45`
)

// unhex reads hex, ignoring spaces. Text between quotes stands for its bytes.
func unhex(s string) (data []byte) {
	for i, part := range strings.Split(s, "'") {
		if i%2 == 1 {
			data = append(data, part...)
			continue
		}
		b, err := hex.DecodeString(strings.ReplaceAll(part, " ", ""))
		if err != nil {
			panic(err)
		}
		data = append(data, b...)
	}
	return data
}

// link feeds a decoder a record every millisecond.
type link struct {
	tb     testing.TB
	d      *Decoder
	now    time.Duration
	number int
}

// seen is a copy of an emitted packet, with its events as JSON.
type seen struct {
	event.Packet
	events []map[string]any
}

// greeted returns a link that has had its handshake.
func greeted(tb testing.TB, number uint64) (*link, []seen) {
	l := &link{tb: tb, d: New(record.Opening{})}
	return l, l.feed(record.Binary, c2s, append(binary.AppendUvarint([]byte{0}, number), unhex("01 'h' 63dd 02")...))
}

// playing returns a link in the play phase of protocol 763, or one from 766 on.
func playing(tb testing.TB, number uint64) *link {
	l, _ := greeted(tb, number)
	l.send(s2c, "02"+someUUID+"04 'Alex' 00")
	if number > 763 {
		l.send(c2s, "03")
		l.send(s2c, "03")
		l.send(c2s, "03")
	}
	return l
}

func (l *link) send(dir record.Dir, packet string) []seen {
	return l.feed(record.Binary, dir, unhex(packet))
}

func (l *link) feed(kind record.Kind, dir record.Dir, data []byte) (all []seen) {
	l.now += time.Millisecond
	if kind == record.Binary {
		l.number++
	}
	l.d.Decode(&record.Record{Time: l.now, Kind: kind, Dir: dir, Data: data}, l.number, func(p *event.Packet) {
		s := seen{Packet: *p}
		for _, e := range p.Events {
			fields := map[string]any{"kind": e.Kind()}
			text, err := json.Marshal(e)
			if m, ok := e.(*event.Metadata); ok {
				text, err = json.Marshal(m.Changes())
			}
			if err != nil || json.Unmarshal(text, &fields) != nil {
				l.tb.Fatalf("%s: %v", e.Kind(), err)
			}
			s.events = append(s.events, fields)
		}
		all = append(all, s)
	})
	return all
}

// expect checks the events against a comma-separated list of JSON objects. Only
// the members given are compared, and null stands for one that is absent.
func expect(t testing.TB, packets []seen, list string) {
	t.Helper()
	var got, want []map[string]any
	if err := json.Unmarshal([]byte("["+list+"]"), &want); err != nil {
		t.Fatal(err)
	}
	for _, p := range packets {
		got = append(got, p.events...)
	}
	if len(got) != len(want) {
		t.Errorf("got %v, want %s", got, list)
		return
	}
	for i := range want {
		for key, value := range want[i] {
			if !reflect.DeepEqual(got[i][key], value) {
				t.Errorf("%s is not %v in %v", key, value, got[i])
			}
		}
	}
}

// checkCuts decodes every prefix of a packet. Each must come out once, and
// either be reported, as undecoded or as a mismatch, or have lost only bytes that we don't read.
func checkCuts(t *testing.T, d *Decoder, dir record.Dir, data []byte) {
	t.Helper()
	decode := func(data []byte) []seen { return (&link{tb: t, d: d.Clone()}).feed(record.Binary, dir, data) }
	whole := decode(data)
	for n := range data {
		cut := decode(data[:n])
		if len(cut) != 1 {
			t.Fatalf("%x gave %d packets", data[:n], len(cut))
		}
		reported := len(cut[0].events) == 1 && (cut[0].events[0]["what"] == "undecoded" || cut[0].events[0]["mismatches"] != nil)
		if !reported && !reflect.DeepEqual(cut[0].events, whole[0].events) {
			t.Errorf("%s cut to %d bytes gave %v", whole[0].Name, n, cut[0].events)
		}
	}
}
