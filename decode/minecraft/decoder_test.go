package minecraft

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/internal/dev/testenv"
	"ticktap/model/event"
	"ticktap/replay/mcpr"
	"ticktap/replay/pcap"
	"ticktap/replay/record"
)

const (
	headTurn                = "55 07 40"
	turned                  = `{"kind":"head_turn"}`
	bundleOpen, bundleClose = `{"kind":"bundle","open":true}`, `{"kind":"bundle","open":false}`
)

func TestUnknownVersionIsSaidOnce(t *testing.T) {
	l, got := greeted(t, 9000)
	expect(t, got, `{"kind":"handshake","protocol":9000,"version":""},{"what":"unknown-version"}`)
	if detail := got[0].events[1]["detail"].(string); !strings.Contains(detail, "26.3") {
		t.Errorf("%q doesn't say what is known", detail)
	}
	for packet, name := range map[string]string{"03 00": "compress", "7f": "0x7f"} {
		if got := l.send(s2c, packet); len(got) != 1 || got[0].Name != name || got[0].events != nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOpaqueIsSaidOnce(t *testing.T) {
	for request, want := range map[string]string{"01 00 00 00": `{"what":"encrypted"}`, "03 00": undecoded} {
		l, _ := greeted(t, 767)
		l.send(s2c, request)
		got := l.feed(record.Opaque, s2c, []byte{1})
		expect(t, got, want)
		if more := l.feed(record.Opaque, c2s, []byte{1}); got[0].Number != 0 || more != nil {
			t.Errorf("got %+v, then %+v", got, more)
		}
	}
}

func TestAConnectionMayEndInMidPacket(t *testing.T) {
	l := playing(t, 777)
	if got := l.feed(record.Opaque, s2c, []byte{0x80, 0x20, 1, 2}); got != nil {
		t.Errorf("got %+v", got)
	}
	expect(t, l.feed(record.Opaque, s2c, []byte{2, 1, 2}), undecoded)
}

func TestReplayModStartsWithAHandshake(t *testing.T) {
	l := &link{tb: t, d: New(record.Opening{Source: record.ReplayMod, Protocol: 777})}
	expect(t, l.send(s2c, "02"+someUUID+"04 'Alex' 00"+someUUID), `{"kind":"handshake","version":"26.3"},{"kind":"login","name":"Alex"}`)
	l.send(s2c, "03")
	expect(t, l.send(s2c, headTurn), turned)
}

func TestBundleTakesEffectWhenItCloses(t *testing.T) {
	l := playing(t, 777)
	expect(t, l.send(s2c, "00"), bundleOpen)
	opened := l.number
	expect(t, append(l.send(s2c, spawnItem), l.send(s2c, "65 07"+translate+"ff")...), ``)
	expect(t, l.send(c2s, "0d"), `{"kind":"tick_end"}`)

	twin := *l
	twin.d = l.d.Clone()
	for _, l := range []*link{l, &twin} {
		got := l.send(s2c, "00")
		expect(t, got, `{"kind":"spawn"},{"translation":[1,2,3]},`+bundleClose)
		var numbers []int
		for _, p := range got {
			if numbers = append(numbers, p.Number-opened); p.At != l.now {
				t.Errorf("%s took effect at %v, not %v", p.Name, p.At, l.now)
			}
		}
		if !slices.Equal(numbers, []int{1, 2, 4}) {
			t.Errorf("numbers: %v", numbers)
		}
		// This reuses the bundle's memory, which the twin must not share.
		l.send(s2c, "00")
		l.send(s2c, headTurn)
	}
}

func TestBundleLimit(t *testing.T) {
	full := func() *link {
		l := playing(t, 777)
		l.send(s2c, "00")
		for range 4096 {
			l.send(s2c, headTurn)
		}
		return l
	}
	expect(t, full().send(s2c, "00"), strings.Repeat(turned+",", 4096)+bundleClose)

	l := full()
	expect(t, l.send(s2c, headTurn), strings.Repeat(turned+",", 4097)+`{"what":"open-bundle"}`)
	expect(t, l.send(s2c, headTurn), turned)
	expect(t, l.send(s2c, "00"), bundleClose)
}

func TestBundleCutShort(t *testing.T) {
	held := func() *link {
		l := playing(t, 777)
		l.send(s2c, "00")
		l.send(s2c, headTurn)
		return l
	}
	expect(t, held().feed(record.Close, s2c, nil), turned)
	expect(t, held().send(s2c, "78"), turned+`,{"kind":"reconfigure"},{"what":"open-bundle"}`)

	stalled := held()
	stalled.now += time.Second
	expect(t, stalled.send(s2c, headTurn), ``)

	l := held()
	expect(t, l.feed(record.Gap, s2c, nil), turned)
	expect(t, l.send(s2c, headTurn), turned)
	l.send(s2c, "00") // closes a bundle that opened in the gap
	l.now += time.Second
	expect(t, l.send(s2c, headTurn), turned)
	expect(t, l.send(s2c, "00"), bundleOpen)
}

// mover returns a function that decodes one move packet.
func mover(tb testing.TB, number uint64, packet string) func() {
	d, r := playing(tb, number).d, &record.Record{Kind: record.Binary, Data: unhex(packet)}
	emit := func(p *event.Packet) {
		if _, ok := p.Events[0].(*event.Move); !ok {
			tb.Fatalf("got %+v", p.Events[0])
		}
	}
	return func() { d.Decode(r, 1, emit) }
}

const move767 = "2f ac02 1000 ffff 0000 40 e0 01"

func TestMovesDoNotAllocate(t *testing.T) {
	for number, packet := range map[uint64]string{767: move767, 777: "36 07 03 02 2000 0000 0000"} {
		if n := testing.AllocsPerRun(100, mover(t, number, packet)); n != 0 {
			t.Errorf("%d: %v allocations", number, n)
		}
	}
}

func BenchmarkMove(b *testing.B) {
	move := mover(b, 767, move767)
	for b.Loop() {
		move()
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "packets/s")
}

// census decodes the records of one connection and counts what comes out.
type census struct {
	d       *Decoder
	packets int
	kinds   map[string]int
	trouble []event.Trouble
}

func (c *census) Append(r record.Record) error {
	if r.Kind == record.Open {
		opening, err := record.Unmarshal[record.Opening](r.Data)
		c.d, c.kinds = New(opening), map[string]int{}
		return err
	}
	c.d.Decode(&r, 0, func(p *event.Packet) {
		c.packets++
		for _, e := range p.Events {
			c.kinds[e.Kind()]++
			if trouble, ok := e.(*event.Trouble); ok {
				c.trouble = append(c.trouble, *trouble)
			}
			if m, ok := e.(*event.Metadata); ok && m.Partial {
				c.kinds["partial"]++
			}
		}
	})
	return nil
}

func TestRealCaptures(t *testing.T) {
	for name, packets := range map[string]int{"mobs-1.20.1.mcpr": 158677, "vanilla-1.21.pcapng": 3966} {
		data, err := os.ReadFile(testenv.Shared(t, "captures/"+name))
		if err != nil {
			t.Fatal(err)
		}
		var c census
		if file := strings.NewReader(string(data)); strings.HasSuffix(name, ".mcpr") {
			_, err = mcpr.Import(file, file.Size(), &c)
		} else {
			_, err = pcap.Import(file, &c)
		}
		t.Log(name, c.kinds)
		if err != nil || c.packets != packets || len(c.trouble) > 0 || c.kinds["join"] == 0 || c.kinds["move"] == 0 {
			t.Errorf("%s: %d packets, want %d: %v %v", name, c.packets, packets, err, c.trouble[:min(5, len(c.trouble))])
		}
	}
}
