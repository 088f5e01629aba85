package mcproxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	pk "github.com/Tnze/go-mc/net/packet"

	"ticktap/internal/dev/testlog"
	"ticktap/replay/record"
	"ticktap/tap/link"
)

// outage is a rig that tells when the proxy has let go of a connection.
type outage struct {
	*rig
	tb        testing.TB
	encrypted bool
	closes    chan string
}

func newOutage(tb testing.TB, options ...func(*Proxy, *rig)) *outage {
	o := &outage{tb: tb, closes: make(chan string, 8)}
	o.rig = newRig(tb, func(rec record.Record) {
		if rec.Kind == record.Close {
			o.closes <- string(rec.Data)
		}
		rec.Data = bytes.Clone(rec.Data[:min(len(rec.Data), 64)]) // floods are not worth keeping
		o.records = append(o.records, rec)
	}, 0, options...)
	return o
}

// overEveryLink runs test in plain and encrypted, with and without lag.
func overEveryLink(t *testing.T, test func(*testing.T, *outage), options ...func(*Proxy, *rig)) {
	for _, encrypted := range []bool{false, true} {
		for _, lag := range []time.Duration{0, 10 * time.Millisecond} {
			t.Run(fmt.Sprintf("encrypted=%v,lag=%v", encrypted, lag), func(t *testing.T) {
				o := newOutage(t, options...)
				o.encrypted = encrypted
				o.network.Set(link.Conditions{Lag: lag})
				test(t, o)
			})
		}
	}
}

// play returns a game that is past its login.
func (o *outage) play() *game {
	g := logIn(o.tb, o.front, o.back, 767, 2, "Alex")
	if o.encrypted {
		g.encrypt(false)
	}
	g.pass(g.server, g.client, 2, pk.String("welcome"))
	g.pass(g.client, g.server, 3)
	return g
}

func (o *outage) closed(want string) {
	o.tb.Helper()
	testlog.AwaitClose(o.tb, o.closes, want)
}

func (o *outage) recorded(kind record.Kind, data string) {
	o.tb.Helper()
	o.stop()
	if !slices.ContainsFunc(o.records, func(r record.Record) bool { return r.Kind == kind && string(r.Data) == data }) {
		o.tb.Errorf("%q is not in the recording", data)
	}
}

// reset ends a connection as the death of a busy process does.
func reset(conn net.Conn) {
	must(0, conn.(*net.TCPConn).SetLinger(0))
	conn.Close()
}

// flood writes to a client that doesn't read, until the proxy pushes back.
func (g *game) flood() {
	packet := pk.Marshal(0x70, pk.ByteArray(make([]byte, 64<<10)))
	for range 2048 {
		must(0, g.server.Socket.SetWriteDeadline(time.Now().Add(200*time.Millisecond)))
		if g.server.WritePacket(packet) != nil {
			return
		}
	}
	g.tb.Fatal("the proxy took 128 MiB for a client that doesn't read")
}

func TestServerKilledInMidFrame(t *testing.T) {
	overEveryLink(t, func(t *testing.T, o *outage) {
		g := o.play()
		const whole, cut = "\x05\x70last", "\x20\x70cut"
		// In one write, so that the arrival of the first shows that the proxy has both.
		must(g.server.Write([]byte(whole + cut)))
		g.receive(g.client, 0x70)
		reset(g.server.Socket)
		if rest, err := io.ReadAll(g.client.Reader); string(rest) != cut || err != nil {
			t.Errorf("then the client read %q: %v", rest, err)
		}
		g.client.Close()
		o.closed("lost the server: ")
		o.play()
		o.recorded(record.Binary, whole[1:])
		o.recorded(record.Opaque, cut)
	})
}

func TestKilledClient(t *testing.T) {
	overEveryLink(t, func(_ *testing.T, o *outage) {
		g := o.play()
		reset(g.client.Socket)
		must(io.ReadAll(g.server.Socket))
		g.server.Close()
		o.closed("lost the client: ")
	})
}

func TestHalfClosedClientStillHears(t *testing.T) {
	overEveryLink(t, func(_ *testing.T, o *outage) {
		g := o.play()
		closeWrite(g.client.Socket)
		must(io.ReadAll(g.server.Socket))
		g.pass(g.server, g.client, 0x70, pk.String("bye"))
		// Stopping ticktap now is not what ended the connection.
		o.recorded(record.Binary, "\x70\x03bye")
		o.closed("the client closed the connection")
	})
}

func TestStoppingIsRecordedAsSuch(t *testing.T) {
	overEveryLink(t, func(_ *testing.T, o *outage) {
		o.play()
		o.stop()
		o.closed("ticktap stopped")
	})
}

func TestFrozenServerIsNotAwaitedForever(t *testing.T) {
	overEveryLink(t, func(_ *testing.T, o *outage) {
		o.play().client.Close()
		o.closed("the client closed the connection")
	}, func(p *Proxy, _ *rig) { p.linger = time.Millisecond })
}

func TestStuckClientHoldsUpNobodyElse(t *testing.T) {
	overEveryLink(t, func(t *testing.T, o *outage) {
		t.Parallel()
		stuck := o.play()
		stuck.flood()
		stuck.pass(stuck.client, stuck.server, 0x71, pk.String("still heard"))
		other := o.play()
		other.pass(other.server, other.client, 0x70, pk.String("hello"))

		// Only the client's own writes can show that the server has died.
		reset(stuck.server.Socket)
		stuck.send(stuck.client, 0x71)
		o.closed("lost the server: ")
		o.recorded(record.Binary, "\x70\x05hello")
	})
}

// silentService is a session service that never answers.
type silentService struct{ asked chan struct{} }

func (s silentService) Join(ctx context.Context, _, _ string) error {
	close(s.asked)
	<-ctx.Done()
	return ctx.Err()
}

func TestServerKilledWhileJoining(t *testing.T) {
	service := silentService{make(chan struct{})}
	o := newOutage(t, func(p *Proxy, _ *rig) { p.Account = service })
	g := logIn(t, o.front, o.back, 767, 2, "Alex")
	g.request(true)
	g.respond()
	<-service.asked
	reset(g.server.Socket)
	g.kicked(o.rig, "lost the server during login")
	g.client.Close()
	o.closed("lost the server during login")
	if len(o.trouble) > 0 {
		t.Errorf("a second notice: %v", <-o.trouble)
	}
}
