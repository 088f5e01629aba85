package mcproxy

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	mcpacket "github.com/Tnze/go-mc/net/packet"
	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"ticktap/decode/minecraft/framing"
	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
)

func TestMain(m *testing.M) {
	// A fixed default, which -rapid.seed overrides.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	goleak.VerifyTestMain(m)
}

type logFunc func(record.Record)

func (f logFunc) Append(r record.Record) error { f(r); return nil }
func (logFunc) Advance(time.Duration)          {}

// must is for steps that only a broken test machine fails.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rig is a proxy between two loopback listeners. The test plays both peers.
type rig struct {
	front, back net.Listener
	trouble     chan error
	network     *link.Link
	// records can be read once stop has returned.
	records []record.Record
	stop    func()
}

func newRig(tb testing.TB, log logFunc, patience time.Duration, options ...func(*Proxy, *rig)) *rig {
	r := &rig{front: must(tap.Listen("127.0.0.1:0")), back: must(tap.Listen("127.0.0.1:0")), trouble: make(chan error, 1000)}
	r.network = link.New(link.Conditions{})
	if log == nil {
		log = func(rec record.Record) {
			rec.Data = bytes.Clone(rec.Data)
			r.records = append(r.records, rec)
		}
	}
	proxy := &Proxy{
		Server: r.back.Addr().String(), Recorder: tap.NewRecorder(log), Link: r.network,
		Notify: func(err error) { r.trouble <- err }, patience: patience,
	}
	for _, option := range options {
		option(proxy, r)
	}
	ctx, cancel := context.WithCancel(tb.Context())
	served := make(chan error)
	go func() { served <- proxy.Serve(ctx, r.front) }()
	r.stop = sync.OnceFunc(func() {
		cancel()
		if err := errors.Join(<-served, proxy.Recorder.Close()); err != nil {
			tb.Error(err)
		}
		r.back.Close()
	})
	tb.Cleanup(r.stop)
	return r
}

func bounded(conn net.Conn, err error) *net.TCPConn {
	_ = must(conn, err).SetDeadline(time.Now().Add(time.Minute))
	return conn.(*net.TCPConn)
}

func (r *rig) dial() *net.TCPConn { return bounded(net.Dial("tcp", r.front.Addr().String())) }

func hello(intent int, suffix string) []byte {
	return framing.Handshake{Protocol: 767, Host: "ticktap.test" + suffix, Port: 1, Intent: intent}.Append(nil)
}

func (r *rig) rewritten(intent int, suffix string) []byte {
	port := uint16(r.back.Addr().(*net.TCPAddr).Port)
	return framing.Handshake{Protocol: 767, Host: "127.0.0.1" + suffix, Port: port, Intent: intent}.Append(nil)
}

// join returns both ends of a connection that is past its handshake.
func (r *rig) join(tb testing.TB) (client, server *net.TCPConn) {
	client = r.dial()
	must(client.Write(hello(2, "")))
	server = bounded(r.back.Accept())
	tb.Cleanup(func() { client.Close(); server.Close() })
	expect(tb, server, r.rewritten(2, ""))
	return client, server
}

func expect(tb testing.TB, conn net.Conn, want []byte) {
	tb.Helper()
	got := make([]byte, len(want))
	if _, err := io.ReadFull(conn, got); err != nil || !bytes.Equal(got, want) {
		tb.Fatalf("read %.80q, want %.80q: %v", got, want, err)
	}
}

func pack(threshold int, id int32, body []byte) []byte {
	var frame bytes.Buffer
	return must(&frame, (&mcpacket.Packet{ID: id, Data: body}).Pack(&frame, threshold)).Bytes()
}

// Each case also half-closes: the server answers only after the client's end.
func TestBytesOutEqualBytesIn(t *testing.T) {
	r := newRig(t, nil, 0)
	rapid.Check(t, func(t *rapid.T) {
		// The padding takes the handshake through 254 bytes, where it starts like a legacy ping.
		suffix := rapid.SampledFrom([]string{"", "\x00FML3\x00", "\x00" + strings.Repeat("x", 233), "\x00" + strings.Repeat("x", 5000)}).Draw(t, "suffix")
		intent := rapid.IntRange(1, 3).Draw(t, "intent")
		up, down := rapid.SliceOf(rapid.Byte()).Draw(t, "up"), rapid.SliceOf(rapid.Byte()).Draw(t, "down")
		send := func(conn *net.TCPConn, data []byte) {
			for len(data) > 0 {
				data = data[must(conn.Write(data[:rapid.IntRange(1, len(data)).Draw(t, "split")])):]
			}
			must(0, conn.CloseWrite())
		}
		client := r.dial()
		defer client.Close()
		send(client, append(hello(intent, suffix), up...))
		server := bounded(r.back.Accept())
		defer server.Close()
		if got, want := must(io.ReadAll(server)), append(r.rewritten(intent, suffix), up...); !bytes.Equal(got, want) {
			t.Fatalf("the server read %q, want %q", got, want)
		}
		send(server, down)
		if got := must(io.ReadAll(client)); !bytes.Equal(got, down) {
			t.Fatalf("the client read %q, want %q", got, down)
		}
	})
}

func TestRecordsSeveralClientsWithoutTheirSecrets(t *testing.T) {
	r := newRig(t, nil, 0)
	r.join(t)
	client, server := r.join(t)
	pass := func(from, to net.Conn, data []byte) {
		// A client's first byte has to arrive before the rest of its frame is sent.
		// A server's small frame may be a transfer, so it arrives whole.
		must(from.Write(data[:1]))
		early := 0
		if from == client {
			early = 1
			expect(t, to, data[:early])
		}
		must(from.Write(data[1:]))
		expect(t, to, data[early:])
	}
	pass(server, client, pack(-1, 3, []byte{0}))
	pass(server, client, pack(0, 2, []byte("ok")))
	pass(client, server, pack(0, 3, nil))
	pass(server, client, pack(0, 3, nil))
	pass(client, server, pack(0, 3, nil))
	pass(client, server, pack(0, 4, []byte("\x0dlogin hunter2")))
	server.Close()
	must(io.ReadAll(client))
	r.stop()

	var packets []string
	counts := map[record.Kind]int{}
	for _, rec := range r.records {
		counts[rec.Kind]++
		if rec.Conn == 2 && rec.Kind == record.Binary {
			packets = append(packets, rec.Dir.String()+string(rec.Data))
		}
	}
	want := []string{
		"c2s" + string(r.rewritten(2, "")[1:]), "s2c\x03\x00", "s2c\x02ok", "c2s\x03", "s2c\x03", "c2s\x03", "c2s\x04\x0dlogin *******",
	}
	if !slices.Equal(packets, want) || counts[record.Open] != 2 || counts[record.Close] != 2 || counts[record.RoundTrip] < 2 {
		t.Errorf("recorded %q, and by kind %v", packets, counts)
	}
}

func TestPingsAndStrangersPassUnrecorded(t *testing.T) {
	r := newRig(t, nil, 0)
	for sent, want := range map[string]string{
		string(hello(1, "")): string(r.rewritten(1, "")),
		"\xfe":               "\xfe", "\xfe\x01": "\xfe\x01", "\xfe\x01\xfa\x00": "\xfe\x01\xfa\x00", "GET /": "GET /",
	} {
		client := r.dial()
		must(client.Write([]byte(sent)))
		server := bounded(r.back.Accept())
		expect(t, server, []byte(want))
		must(server.Write([]byte("motd")))
		expect(t, client, []byte("motd"))
		client.Close()
		server.Close()
	}
	r.stop()
	if len(r.records) != 0 || len(r.trouble) != 1 {
		t.Errorf("%d records and %d notices, want none and one", len(r.records), len(r.trouble))
	}
}

func TestBlockedLogNeverBlocksTheGame(t *testing.T) {
	frame := pack(-1, 0x27, make([]byte, 50_000))
	gate, resumed := make(chan struct{}), make(chan struct{})
	resume := sync.OnceFunc(func() { close(resumed) })
	var kept, lost, broken int
	r := newRig(t, func(rec record.Record) {
		<-gate
		switch {
		case rec.Kind == record.Gap:
			lost += int(must(record.Unmarshal[record.Loss](rec.Data)).Bytes)
		case rec.Kind == record.Binary && rec.WireSize == len(frame):
			if kept++; lost > 0 {
				resume()
			}
		case rec.Kind == record.Opaque:
			broken++
		}
	}, 0)
	open := sync.OnceFunc(func() { close(gate) })
	defer open()
	client, server := r.join(t)
	sent := 0
	send := func() {
		// The split leaves the overflow and its end a place in mid-frame.
		for part := range slices.Chunk(frame, 30_000) {
			must(server.Write(part))
			expect(t, client, part)
		}
		sent++
	}
	for sent*len(frame) < 80<<20 {
		send()
	}
	open()
	for waiting := true; waiting; {
		select {
		case <-resumed:
			waiting = false
		default:
			send()
		}
	}
	r.stop()
	// The start of the frame that a gap cuts is dropped without being counted.
	if missing := (sent - kept) * len(frame); broken > 0 || lost == 0 || lost > missing || missing-lost >= len(frame) {
		t.Errorf("kept %d of %d frames, %d broken, %d bytes reported lost", kept, sent, broken, lost)
	}
}

func TestSilentClientIsDropped(t *testing.T) {
	client := newRig(t, nil, time.Millisecond).dial()
	defer client.Close()
	if _, err := client.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("read: %v", err)
	}
}

func TestUnreachableServer(t *testing.T) {
	r := newRig(t, nil, 0)
	server := r.back.Addr().String()
	if err := Check(t.Context(), server); err != nil {
		t.Fatal(err)
	}
	r.back.Close()
	if err := Check(t.Context(), server); err == nil || hint.Of(err) == "" {
		t.Errorf("Check: %v", err)
	}
	client := r.dial()
	defer client.Close()
	must(client.Write(append(hello(2, ""), pack(-1, 0, []byte("\x04Alex"))...)))
	var kick mcpacket.Packet
	var reason mcpacket.String
	err := errors.Join(kick.UnPack(client, -1), kick.Scan(&reason))
	if notice := <-r.trouble; err != nil || kick.ID != 0 || !strings.HasPrefix(string(reason), `{"text":"ticktap: `+notice.Error()) {
		t.Errorf("packet %d says %s: %v", kick.ID, reason, err)
	}
}

func TestRefusesItsOwnListener(t *testing.T) {
	for _, host := range []string{"127.0.0.1", "localhost"} {
		listener := must(tap.Listen("127.0.0.1:0"))
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		err := (&Proxy{Server: host + ":" + port}).Serve(t.Context(), listener)
		if err == nil || !strings.Contains(err.Error(), "own address") {
			t.Errorf("%s: %v", host, err)
		}
	}
}

func TestAddress(t *testing.T) {
	for given, want := range map[string]string{
		"localhost": "localhost:25565", "mc.test:1": "mc.test:1", "::1": "[::1]:25565", "[::1]": "[::1]:25565", "[::1]:7": "[::1]:7",
		"": "", ":25565": "", "a:": "", "a:0": "", "a:65536": "", "a:b": "", "http://a": "", "a b": "", "a\x00b": "",
	} {
		if got, err := withPort(given); got != want || (want == "") != (hint.Of(err) != "") {
			t.Errorf("%q: %q, %v", given, got, err)
		}
	}
}

// BenchmarkMoveBurst times move packets from the server's socket to the client's and the log.
func BenchmarkMoveBurst(b *testing.B) {
	const burst = 500_000
	move := pack(256, 0x2e, []byte{40, 0, 1, 0, 2, 0, 3, 1})
	wire, received := bytes.Repeat(move, burst), make([]byte, burst*len(move))
	count, recorded := 0, make(chan struct{}, 1)
	r := newRig(b, func(rec record.Record) {
		if rec.Kind == record.Binary && rec.Data[0] == 0x2e {
			if count++; count%burst == 0 {
				recorded <- struct{}{}
			}
		}
	}, 0)
	client, server := r.join(b)
	login := slices.Concat(pack(-1, 3, []byte{0x80, 2}), pack(256, 2, nil), pack(256, 3, nil))
	must(server.Write(login))
	expect(b, client, login)
	b.ReportAllocs()
	for b.Loop() {
		var sender sync.WaitGroup
		sender.Go(func() { must(server.Write(wire)) })
		must(io.ReadFull(client, received))
		sender.Wait()
		<-recorded
	}
	b.ReportMetric(float64(b.N*burst)/b.Elapsed().Seconds(), "packets/s")
}
