package pcap_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/gopacket/gopacket/layers"

	"ticktap/internal/dev/testenv"
	"ticktap/replay/pcap"
	"ticktap/replay/record"
)

var joined = []string{"1 open", "1 c2s " + login}

func afterJoin(lines ...string) []string { return slices.Concat(joined, lines) }

func TestLinksAndNetworks(t *testing.T) {
	for _, addrs := range [][2]string{{"192.0.2.1:50000", "192.0.2.2:80"}, {"[::1]:50000", "[::1]:25565"}} {
		for name, l := range links {
			t.Run(name+" "+addrs[1], func(t *testing.T) {
				packets := play(connect(addrs[0], addrs[1], 1))
				packets[4].offloaded = true
				load(t, writeNg(t, packets, l)).expect(t, "", played("1")...)
				got := load(t, writePcap(t, l, packets))
				got.expect(t, "", played("1")...)
				opening, err := record.Unmarshal[record.Opening](got.records[0].Data)
				if want := (record.Opening{Game: record.Minecraft, Source: record.Pcap, Client: addrs[0], Server: addrs[1]}); err != nil || !reflect.DeepEqual(opening, want) {
					t.Errorf("opening is %+v (%v), want %+v", opening, err, want)
				}
			})
		}
	}
}

func TestMixedInterfaces(t *testing.T) {
	var all []link
	for _, name := range slices.Sorted(maps.Keys(links)) {
		all = append(all, links[name])
	}
	load(t, writeNg(t, play(pair(1)), all...)).expect(t, "", played("1")...)
}

func TestFramesSeenOnTwoInterfaces(t *testing.T) {
	var twice []packet
	for _, p := range play(pair(1)) {
		twice = append(twice, p, p)
	}
	loadScene(t, twice...).expect(t, "", played("1")...)
}

func TestWithoutSYN(t *testing.T) {
	loadScene(t, play(pair(1))[3:]...).expect(t, "", played("1")...)

	client, server := pair(1)
	first, second := client.say(login), client.say("name")
	loadScene(t, second, first, server.say("hello")).expect(t, "", afterJoin("1 c2s name", "1 s2c hello")...)
}

func TestPlayPacketsAreNotHandshakes(t *testing.T) {
	for _, lookalike := range []string{
		"\x00\x2e\x03\xff\x10\x00\x00\x00\x02", // no host
		login + "more fields",
	} {
		_, server := pair(1)
		if err := loadScene(t, server.say(lookalike)).err; err == nil || !strings.Contains(err.Error(), "after the handshake") {
			t.Errorf("%q gave error %v", lookalike, err)
		}
	}
}

func TestOnlyGameConnectionsAreNumbered(t *testing.T) {
	pinger, pinged := connect("192.0.2.1:1", "192.0.2.2:4321", 9)
	browser, site := connect("192.0.2.1:2", "192.0.2.2:25565", 9)
	loadScene(t, slices.Concat(
		[]packet{pinger.emit(syn, ""), pinger.say(handshake("\x01")), pinged.say("motd")},
		[]packet{browser.emit(syn, ""), browser.send("GET / HTTP/1.1\r\n\r\n"), site.send("HTTP/1.1 200 OK\r\n\r\n")},
		play(pair(1)),
		play(connect("192.0.2.1:1", "192.0.2.2:4321", 5000)), // the ping's ports
	)...).expect(t, "", slices.Concat(played("1"), played("2"))...)
}

func TestReusedPorts(t *testing.T) {
	both := slices.Concat(played("1"), played("2"))
	loadScene(t, slices.Concat(play(pair(9000)), play(pair(100)))...).expect(t, "", both...)
	loadScene(t, slices.Concat(play(pair(9000)), play(pair(100))[3:])...).expect(t, "", both...)
	loadScene(t, slices.Concat(join(pair(9000)), play(pair(100)))...).
		expect(t, "", slices.Concat(afterJoin("1 close a new connection took over its ports"), played("2"))...)
}

func TestEndings(t *testing.T) {
	client, server := pair(1)
	start := join(client, server)
	loadScene(t, start...).expect(t, "", joined...)
	loadScene(t, append(start, server.emit(rst, ""))...).expect(t, "", afterJoin("1 close the server reset the connection")...)

	bye, last, acked := server.say("bye"), server.emit(fin|ack, ""), client.send("")
	loadScene(t, append(start, last, bye, acked)...).expect(t, "", afterJoin("1 s2c bye", "1 close the server closed the connection")...)
	// The acknowledgement of a FIN that was missed is no lost byte.
	loadScene(t, append(start, bye, acked)...).expect(t, "", afterJoin("1 s2c bye")...)
}

func TestTimeStartsAtTheFirstFrameAndNeverGoesBack(t *testing.T) {
	packets := play(pair(1))
	packets[3].pause, packets[4].pause = time.Second+1500, -time.Hour
	got := loadScene(t, packets...)
	if want := 1003001 * time.Microsecond; got.timeOf(record.Open) != want || got.timeOf(record.Close) != want {
		t.Errorf("open at %v and close at %v, want both at %v", got.timeOf(record.Open), got.timeOf(record.Close), want)
	}
}

func TestAnyOrderGivesTheSameStream(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		client, server := pair(math.MaxUint32 - random.Uint32N(300)) // the numbers wrap
		stream, want := framed(login), afterJoin()
		for i := range 20 {
			text := fmt.Sprint("step ", i, strings.Repeat(".", random.IntN(200)))
			stream, want = stream+framed(text), append(want, "1 c2s "+text)
		}
		start, whole := []packet{client.emit(syn, ""), server.emit(syn|ack, "")}, client.send(stream)
		var pieces []packet
		for at := 0; at < len(stream); {
			from, to := max(at-random.IntN(3)*5, 0), min(at+1+random.IntN(60), len(stream))
			p := whole
			p.seq, p.data, at = whole.seq+uint32(from), stream[from:to], to
			pieces = append(pieces, slices.Repeat([]packet{p}, 1+random.IntN(2))...)
		}
		random.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
		t.Run(fmt.Sprint(seed), func(t *testing.T) { loadScene(t, slices.Concat(start, pieces)...).expect(t, "", want...) })
	}
}

func TestMissedSegment(t *testing.T) {
	client, server := pair(1)
	start := append(join(client, server), server.say("one"))
	duplicateAck := client.send("")
	missed, after, acked, later := server.say("two"), server.say("three"), client.send(""), client.say("step")
	later.pause = 2 * time.Second

	loadScene(t, append(start, after, acked, later, client.say("more"))...).
		expect(t, "connection 1 lost 4 bytes", afterJoin("1 s2c one", "1 c2s step", "1 s2c gap 4", "1 s2c three", "1 c2s more")...)
	loadScene(t, append(start, after)...).expect(t, "missed some TCP segments", afterJoin("1 s2c one", "1 s2c gap 4", "1 s2c three")...)

	// Neither an early acknowledgement nor a slow retransmission is a loss.
	healthy := afterJoin("1 s2c one", "1 s2c two", "1 s2c three", "1 c2s step")
	loadScene(t, append(start, after, acked, missed, later)...).expect(t, "", healthy...)
	duplicateAck.pause = time.Minute
	loadScene(t, append(start, after, duplicateAck, duplicateAck, missed, later)...).expect(t, "", healthy...)
}

func TestShortSnapLength(t *testing.T) {
	client, server := pair(1)
	packets := append(join(client, server), server.say("a long packet"), client.say("step"))
	packets[4].snap = 5
	loadScene(t, packets...).expect(t, "snap length", afterJoin("1 s2c gap 5", "1 c2s step")...)
}

func TestDataBehindAHoleIsBounded(t *testing.T) {
	for _, c := range []struct{ count, size int }{{200, 60000}, {20000, 1}} {
		client, server := pair(1)
		packets := join(client, server)
		server.say("missed")
		for range c.count {
			packets = append(packets, server.send(zeros(c.size)))
		}
		at := loadScene(t, packets...).timeOf(record.Gap)
		if at < 0 || at >= time.Duration(c.count)*time.Millisecond {
			t.Errorf("%+v: gap at %v, want it before the capture ends", c, at)
		}
	}
}

func TestNoConnectionSaysWhy(t *testing.T) {
	client, _ := pair(1)
	snapped := join(pair(1))
	snapped[3].snap = 4
	for cause, data := range map[string][]byte{
		"not a pcap":              []byte("some other kind of file altogether"),
		"no frames":               writePcap(t, rawIP, nil),
		"no TCP":                  writePcap(t, link{layers.LinkTypeEthernet, zeros(12) + "\x08\x06"}, play(pair(1))),
		"link type":               writePcap(t, link{kind: layers.LinkTypeIEEE80211Radio}, play(pair(1))),
		"after the handshake":     writePcap(t, rawIP, play(pair(1))[4:]),
		"snap length":             writePcap(t, rawIP, snapped),
		"status pings":            writePcap(t, rawIP, []packet{client.say(handshake("\x01"))}),
		"starts with a handshake": writePcap(t, rawIP, []packet{client.emit(syn, ""), client.send("SSH-2.0\r\n")}),
	} {
		if err := load(t, data).err; err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got error %v, want %q", err, cause)
		}
	}
}

func TestEveryCutYieldsAPrefix(t *testing.T) {
	packets := play(pair(1))[:6]
	for _, write := range []func([]packet) []byte{
		func(p []packet) []byte { return writePcap(t, rawIP, p) },
		func(p []packet) []byte { return writeNg(t, p, rawIP) },
	} {
		data := write(packets)
		for whole := 4; whole < len(packets); whole++ {
			for n := len(write(packets[:whole])) + 1; n < len(write(packets[:whole+1])); n++ {
				load(t, data[:n]).expect(t, "cut short", played("1")[:whole-2]...)
			}
		}
	}
}

func TestCorruptLengthsAllocateLittle(t *testing.T) {
	const huge = 0x7fff_0000
	packets := play(pair(1))[:5]
	classic, last := writePcap(t, rawIP, packets), len(writePcap(t, rawIP, packets[:4]))
	for _, at := range []int{16, last + 8, last + 12} { // snap, captured and original lengths
		binary.LittleEndian.PutUint32(classic[at:], huge)
	}
	ng, last := writeNg(t, packets, rawIP), len(writeNg(t, packets[:4], rawIP))
	for _, at := range []int{last + 4, last + 20, last + 24} { // block, captured and original lengths
		binary.LittleEndian.PutUint32(ng[at:], huge)
	}
	for _, data := range [][]byte{classic, ng} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		load(t, data).expect(t, "after 4 frames", joined...)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 16<<20 {
			t.Errorf("allocated %d bytes for a file of %d", used, len(data))
		}
	}
}

func TestBrokenIOIsAnError(t *testing.T) {
	broken, data := errors.New("broken"), writePcap(t, rawIP, play(pair(1)))
	disk := io.MultiReader(bytes.NewReader(data), iotest.ErrReader(broken))
	if _, err := pcap.Import(disk, sinkFunc(func(record.Record) error { return nil })); !errors.Is(err, broken) {
		t.Errorf("a failed read gave %v", err)
	}
	for room := range len(played("1")) {
		_, err := pcap.Import(bytes.NewReader(data), sinkFunc(func(record.Record) error {
			if room--; room < 0 {
				return broken
			}
			return nil
		}))
		if !errors.Is(err, broken) {
			t.Errorf("a failed write gave %v", err)
		}
	}
}

func shared(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(testenv.Shared(tb, "captures/"+name))
	must(tb, err)
	return data
}

func TestRealCapture(t *testing.T) {
	var want struct{ Packets int }
	must(t, json.Unmarshal(shared(t, "vanilla-1.21.expected.json"), &want))
	got := load(t, shared(t, "vanilla-1.21.pcapng"))
	count := map[record.Kind]int{}
	for _, r := range got.records {
		count[r.Kind]++
	}
	if !maps.Equal(count, map[record.Kind]int{record.Open: 1, record.Binary: want.Packets, record.Close: 1}) || got.warnings != "" {
		t.Errorf("records by kind are %v with warnings %q, want one connection of %d packets", count, got.warnings, want.Packets)
	}
}

func TestRealCaptureBegunLate(t *testing.T) {
	// A pcapng file is a run of blocks, each with its length in its second word.
	var header []byte
	var frames [][]byte
	for data := shared(t, "vanilla-1.21.pcapng"); len(data) > 0; {
		const enhancedPacket = 6
		block := data[:binary.LittleEndian.Uint32(data[4:])]
		if data = data[len(block):]; binary.LittleEndian.Uint32(block) == enhancedPacket {
			frames = append(frames, block)
		} else if frames == nil {
			header = append(header, block...)
		}
	}
	for first := len(frames) / 4; first+20 < len(frames); first++ {
		if got := load(t, slices.Concat(header, slices.Concat(frames[first:first+20]...))); got.err == nil {
			t.Fatalf("found a connection from frame %d: %q", first, got.lines)
		}
	}
}

func BenchmarkImport(b *testing.B) {
	data := shared(b, "vanilla-1.21.pcapng")
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		_, err := pcap.Import(bytes.NewReader(data), sinkFunc(func(record.Record) error { return nil }))
		must(b, err)
	}
}

func FuzzImport(f *testing.F) {
	for _, l := range links {
		f.Add(writePcap(f, l, play(pair(math.MaxUint32-9))))
		f.Add(writeNg(f, play(connect("[::1]:1", "[::1]:2", 1)), l, rawIP))
	}
	f.Fuzz(func(t *testing.T, data []byte) { load(t, data) })
}
