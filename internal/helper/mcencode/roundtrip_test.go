package mcencode_test

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"ticktap/decode/minecraft"
	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/helper/mcencode"
	"ticktap/model/event"
	"ticktap/replay/record"
)

func TestMain(m *testing.M) {
	// A fixed default, which -rapid.seed overrides.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// fataler is what testing.T and rapid.T share.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// link is an encoder and a decoder that have reached play.
type link struct {
	t       fataler
	encoder *mcencode.Encoder
	decoder *minecraft.Decoder
	count   int
}

func newLink(t fataler, v *protocol.Version) *link {
	t.Helper()
	l := &link{t: t, encoder: mcencode.New(v), decoder: minecraft.New(record.Opening{Game: record.Minecraft, Source: record.Proxy})}
	login := event.Login{UUID: [16]byte{1, 2, 3}, Name: "Walker"}
	prelude, err := l.encoder.Prelude(mcencode.Greeting{Login: login, Host: "localhost", Port: 25565, Threshold: 256})
	if err != nil {
		t.Fatalf("%v", err)
	}
	l.expect(prelude, &event.Handshake{Protocol: v.Number, Version: v.Name}, &login)
	return l
}

// expect checks that packets decode to the given events and no others.
func (l *link) expect(packets []mcencode.Packet, want ...event.Event) {
	l.t.Helper()
	var got, wanted []string
	for _, p := range packets {
		l.count++
		l.decoder.Decode(&record.Record{Kind: record.Binary, Dir: p.Dir, Data: p.Data}, l.count, func(p *event.Packet) {
			for _, e := range p.Events {
				got = append(got, describe(e))
			}
		})
	}
	for _, e := range want {
		wanted = append(wanted, describe(e))
	}
	if len(got) != len(wanted) {
		l.t.Fatalf("decoded\n%s\nwant\n%s", got, wanted)
	}
	for i := range got {
		if got[i] != wanted[i] {
			l.t.Fatalf("decoded\n%s\nwant\n%s", got[i], wanted[i])
		}
	}
}

func (l *link) roundTrip(dir record.Dir, events ...event.Event) {
	l.t.Helper()
	var packets []mcencode.Packet
	for _, e := range events {
		data, err := l.encoder.Encode(dir, e)
		if err != nil {
			l.t.Fatalf("%v", err)
		}
		packets = append(packets, mcencode.Packet{Dir: dir, Data: data})
	}
	l.expect(packets, events...)
}

// describe spells out every field but those that the decoder derives from the bytes.
func describe(e event.Event) string {
	switch e := e.(type) {
	case *event.Metadata:
		m := *e
		m.ContentSize, m.ContentHash, m.StyleHash = 0, 0, 0
		return fmt.Sprintf("%+v", m)
	case *event.Spawn:
		s := *e
		s.Type = nil
		return fmt.Sprintf("%+v %+v", *e.Type, s)
	}
	return fmt.Sprintf("%s %+v", e.Kind(), e)
}

func eachVersion(t *testing.T, test func(*testing.T, *protocol.Version)) {
	for _, number := range mcencode.Numbers() {
		v, _ := protocol.Lookup(number)
		t.Run(strconv.Itoa(number), func(t *testing.T) { test(t, v) })
	}
}

func TestRoundTrip(t *testing.T) {
	eachVersion(t, func(t *testing.T, v *protocol.Version) {
		rapid.Check(t, func(t *rapid.T) {
			l, g := newLink(t, v), generator{t, v}
			l.roundTrip(record.ToClient, g.connectionEvents()...)
			l.roundTrip(record.ToClient, g.entityEvents()...)
			l.roundTrip(record.ToClient, g.playerEvents()...)
			l.roundTrip(record.ToServer, g.clientEvents()...)
		})
	})
}

func TestResumeLeadsBackToPlay(t *testing.T) {
	eachVersion(t, func(t *testing.T, v *protocol.Version) {
		l := newLink(t, v)
		packets, err := l.encoder.Resume()
		if (err == nil) != v.Layout.ConfigurationPhase {
			t.Fatalf("Resume: error %v, with configuration phase %v", err, v.Layout.ConfigurationPhase)
		}
		if err == nil {
			l.roundTrip(record.ToClient, &event.Reconfigure{})
			l.expect(packets)
			l.roundTrip(record.ToClient, &event.Join{ID: 7, Dimension: "minecraft:the_end"})
			l.roundTrip(record.ToServer, &event.PlayerMove{OnGround: true})
		}
	})
}

func TestMismatch(t *testing.T) {
	eachVersion(t, func(t *testing.T, v *protocol.Version) {
		kind, _ := v.EntityTypeID("text_display")
		newLink(t, v).roundTrip(record.ToClient,
			&event.Spawn{ID: 5, Type: v.EntityType(kind)},
			&event.Metadata{ID: 5, Mismatches: []event.Mismatch{{Index: 9, Field: "interpolation_duration", Want: "int", Got: "float"}}},
			&event.Metadata{ID: 5, Mismatches: []event.Mismatch{{Index: 2, Field: "custom_name", Want: "optional_component", Got: "string"}}})
	})
}

// An older version's index may hold that very type in the version that a clip is written in.
func TestAMismatchStaysOneInAnotherVersion(t *testing.T) {
	v := protocol.Newest()
	l := newLink(t, v)
	kind, _ := v.EntityTypeID("armor_stand")
	l.roundTrip(record.ToClient, &event.Spawn{ID: 2, Type: v.EntityType(kind)})
	data, err := l.encoder.Encode(record.ToClient, &event.Metadata{ID: 2, Mismatches: []event.Mismatch{{Index: 15, Want: "rotations", Got: "byte"}}})
	if err != nil {
		t.Fatal(err)
	}
	l.expect([]mcencode.Packet{{Dir: record.ToClient, Data: data}},
		&event.Metadata{ID: 2, Mismatches: []event.Mismatch{{Index: 15, Field: "armor_stand_flags", Want: "byte", Got: "int"}}})
}
