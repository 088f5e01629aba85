package pcap_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"ticktap/internal/helper/hint"
	"ticktap/replay/pcap"
	"ticktap/replay/record"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

const (
	fin = 1 << iota
	syn
	rst
	_
	ack
)

// packet is a TCP packet in a scene.
type packet struct {
	from, to netip.AddrPort
	seq, ack uint32
	flags    byte
	data     string
	// pause passes before it, besides a millisecond.
	pause time.Duration
	// offloaded leaves the IP length zero; snap cuts bytes off the frame.
	offloaded bool
	snap      int
}

// ip lays the packet out with no checksums.
func (p packet) ip() []byte {
	be := binary.BigEndian
	tcp := be.AppendUint16(be.AppendUint16(nil, p.from.Port()), p.to.Port())
	tcp = be.AppendUint32(be.AppendUint32(tcp, p.seq), p.ack)
	tcp = append(append(tcp, 5<<4, p.flags, 0xff, 0xff, 0, 0, 0, 0), p.data...)
	header, lengthAt, length := []byte{0x45, 0, 0, 0, 0, 0, 0x40, 0, 64, 6, 0, 0}, 2, 20+len(tcp)
	if p.from.Addr().Is6() {
		header, lengthAt, length = []byte{0x60, 0, 0, 0, 0, 0, 6, 64}, 4, len(tcp)
	}
	if !p.offloaded {
		be.PutUint16(header[lengthAt:], uint16(length))
	}
	return slices.Concat(header, p.from.Addr().AsSlice(), p.to.Addr().AsSlice(), tcp)
}

// link is a kind of frame. In its header "TT" stands for the EtherType.
type link struct {
	kind   layers.LinkType
	header string
}

func zeros(n int) string { return strings.Repeat("\x00", n) }

var (
	rawIP = link{layers.LinkTypeRaw, ""}
	links = map[string]link{
		"raw":       rawIP,
		"ethernet":  {layers.LinkTypeEthernet, zeros(12) + "TT"},
		"vlan":      {layers.LinkTypeEthernet, zeros(12) + "\x88\xa8\x00\x01\x81\x00\x00\x02TT"},
		"null":      {layers.LinkTypeNull, "\x18\x00\x00\x00"},
		"loop":      {layers.LinkTypeLoop, "\x00\x00\x00\x02"},
		"cooked":    {layers.LinkTypeLinuxSLL, zeros(14) + "TT"},
		"cooked v2": {layers.LinkTypeLinuxSLL2, "TT" + zeros(18)},
	}
)

// frame advances the clock to p and returns it as captured.
func (l link) frame(p packet, clock *time.Time) (gopacket.CaptureInfo, []byte) {
	etherType := "\x08\x00"
	if p.from.Addr().Is6() {
		etherType = "\x86\xdd"
	}
	data := append([]byte(strings.Replace(l.header, "TT", etherType, 1)), p.ip()...)
	*clock = clock.Add(time.Millisecond + p.pause)
	return gopacket.CaptureInfo{Timestamp: *clock, Length: len(data), CaptureLength: len(data) - p.snap}, data[:len(data)-p.snap]
}

func writePcap(t failer, l link, packets []packet) []byte {
	var b bytes.Buffer
	w, clock := pcapgo.NewWriterNanos(&b), time.Unix(1e9, 0)
	must(t, w.WriteFileHeader(1<<18, l.kind))
	for _, p := range packets {
		must(t, w.WritePacket(l.frame(p, &clock)))
	}
	return b.Bytes()
}

// writeNg deals the packets out to an interface for each link.
func writeNg(t failer, packets []packet, on ...link) []byte {
	var b bytes.Buffer
	w, err := pcapgo.NewNgWriter(&b, on[0].kind)
	must(t, err)
	for _, l := range on[1:] {
		_, err := w.AddInterface(pcapgo.NgInterface{LinkType: l.kind})
		must(t, err)
	}
	clock := time.Unix(1e9, 0)
	for i, p := range packets {
		info, data := on[i%len(on)].frame(p, &clock)
		info.InterfaceIndex = i % len(on)
		must(t, w.WritePacket(info, data))
	}
	must(t, w.Flush())
	return b.Bytes()
}

// end is one side of a TCP connection in a scene.
type end struct {
	addr netip.AddrPort
	next uint32
	peer *end
}

func connect(clientAddr, serverAddr string, first uint32) (client, server *end) {
	client = &end{addr: netip.MustParseAddrPort(clientAddr), next: first}
	server = &end{addr: netip.MustParseAddrPort(serverAddr), next: first - 7, peer: client}
	client.peer = server
	return client, server
}

func pair(first uint32) (client, server *end) {
	return connect("192.0.2.1:50000", "192.0.2.2:4321", first)
}

func (e *end) emit(flags byte, data string) packet {
	p := packet{from: e.addr, to: e.peer.addr, seq: e.next, ack: e.peer.next, flags: flags, data: data}
	e.next += uint32(len(data))
	if flags&(syn|fin) != 0 {
		e.next++
	}
	return p
}

func (e *end) send(data string) packet { return e.emit(ack, data) }

// say sends one Minecraft packet.
func (e *end) say(text string) packet { return e.send(framed(text)) }

func framed(text string) string { return string(binary.AppendUvarint(nil, uint64(len(text)))) + text }

// handshake is for protocol 763 at mc:25565.
func handshake(intent string) string { return "\x00\xfb\x05\x02mc\x63\xdd" + intent }

var login = handshake("\x02")

// join is the TCP handshake and then the game's.
func join(client, server *end) []packet {
	return []packet{client.emit(syn, ""), server.emit(syn|ack, ""), client.send(""), client.say(login)}
}

// play is a whole connection, and played its records.
func play(client, server *end) []packet {
	return append(join(client, server), server.say("hello"), client.say("step"), client.emit(fin|ack, ""), server.say("bye"), server.emit(fin|ack, ""))
}

func played(conn string) []string {
	return []string{conn + " open", conn + " c2s " + login, conn + " s2c hello", conn + " c2s step", conn + " s2c bye", conn + " close the client closed the connection"}
}

type sinkFunc func(record.Record) error

func (f sinkFunc) Append(r record.Record) error { return f(r) }

type result struct {
	records  []record.Record
	lines    []string // the records but for opaque ones
	warnings string
	err      error
}

// load imports data and checks what must hold for any input.
func load(t failer, data []byte) result {
	t.Helper()
	var res result
	var now time.Duration
	var open []bool
	warnings, err := pcap.Import(bytes.NewReader(data), sinkFunc(func(r record.Record) error {
		if r.Kind == record.Open && r.Conn == len(open)+1 {
			open = append(open, true)
		}
		if r.Time < now || r.Time%time.Microsecond != 0 || r.Conn < 1 || r.Conn > len(open) || !open[r.Conn-1] {
			t.Fatalf("record %+v is out of place at %v", r, now)
		}
		now, open[r.Conn-1], r.Data = r.Time, r.Kind != record.Close, bytes.Clone(r.Data)
		res.records = append(res.records, r)
		switch r.Kind {
		case record.Open:
			res.lines = append(res.lines, fmt.Sprintf("%d open", r.Conn))
		case record.Close:
			res.lines = append(res.lines, fmt.Sprintf("%d close %s", r.Conn, r.Data))
		case record.Binary:
			res.lines = append(res.lines, fmt.Sprintf("%d %v %s", r.Conn, r.Dir, r.Data))
		case record.Gap:
			loss, err := record.Unmarshal[record.Loss](r.Data)
			must(t, err)
			res.lines = append(res.lines, fmt.Sprintf("%d %v gap %d", r.Conn, r.Dir, loss.Bytes))
		}
		return nil
	}))
	if (err != nil) != (len(open) == 0) || (err != nil && hint.Of(err) == "") {
		t.Fatalf("%d connections, and error %v with hint %q", len(open), err, hint.Of(err))
	}
	res.warnings, res.err = strings.Join(warnings, "\n"), err
	return res
}

func loadScene(t failer, packets ...packet) result {
	t.Helper()
	return load(t, writePcap(t, rawIP, packets))
}

func (r result) expect(t failer, warning string, lines ...string) {
	t.Helper()
	must(t, r.err)
	if !strings.Contains(r.warnings, warning) || (warning == "") != (r.warnings == "") {
		t.Fatalf("warnings are %q, want %q", r.warnings, warning)
	}
	if !slices.Equal(r.lines, lines) {
		t.Fatalf("records are\n%q, want\n%q", r.lines, lines)
	}
}

// timeOf returns the time of the first record of a kind, or -1.
func (r result) timeOf(kind record.Kind) time.Duration {
	for _, rec := range r.records {
		if rec.Kind == kind {
			return rec.Time
		}
	}
	return -1
}
