package wsproxy

import (
	"net"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"ticktap/internal/dev/testlog"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
)

// outage is a rig that tells when the proxy has let go of a connection.
type outage struct {
	*rig
	tb     testing.TB
	closes chan string
	// texts can be read once the rig has stopped.
	texts []string
}

func (*outage) Advance(time.Duration) {}
func (o *outage) Append(r record.Record) error {
	switch r.Kind {
	case record.Text:
		o.texts = append(o.texts, string(r.Data))
	case record.Close:
		o.closes <- string(r.Data)
	}
	return nil
}

// overEveryLink runs test with and without lag. A linger of zero is the usual one.
func overEveryLink(t *testing.T, linger time.Duration, test func(*testing.T, *outage)) {
	for _, lag := range []time.Duration{0, 10 * time.Millisecond} {
		t.Run("lag="+lag.String(), func(t *testing.T) {
			o := &outage{tb: t, closes: make(chan string, 8)}
			o.rig = newRig(t, nil, func(_ *rig, p *Proxy) {
				p.Recorder, p.Link, p.linger = tap.NewRecorder(o), link.New(link.Conditions{Lag: lag}), linger
			})
			test(t, o)
		})
	}
}

func (o *outage) closed(want string) {
	o.tb.Helper()
	testlog.AwaitClose(o.tb, o.closes, want)
}

// reset ends a connection as the death of a busy process does.
func reset(conn *websocket.Conn) {
	must(0, conn.NetConn().(*net.TCPConn).SetLinger(0))
	conn.Close()
}

// flood writes to a peer that doesn't read, until the proxy pushes back.
func flood(tb testing.TB, from *websocket.Conn) {
	message := make([]byte, 64<<10)
	for range 2048 {
		_ = from.SetWriteDeadline(time.Now().Add(200 * time.Millisecond))
		if from.WriteMessage(websocket.BinaryMessage, message) != nil {
			return
		}
	}
	tb.Fatal("the proxy took 128 MiB for a peer that doesn't read")
}

func TestServerKilledInMidFrame(t *testing.T) {
	overEveryLink(t, 0, func(t *testing.T, o *outage) {
		client, server := o.join(t, "/", nil)
		must(server.NetConn().Write([]byte("\x81\x04last\x81\x20cut")))
		_, last, _ := client.ReadMessage()
		equal(t, "the last message", string(last), "last")
		reset(server)
		_, _, err := client.ReadMessage()
		equal(t, "the client seeing a drop", websocket.IsCloseError(err, websocket.CloseAbnormalClosure), true)
		client.Close()
		o.closed("the server dropped the connection: ")

		client, server = o.join(t, "/", nil)
		pass(t, server, client, websocket.TextMessage, []byte("back"))
		o.stop()
		equal(t, "the recording", strings.Join(o.texts, " "), "last back")
	})
}

func TestHalfClosedClientStillHears(t *testing.T) {
	overEveryLink(t, 0, func(t *testing.T, o *outage) {
		client, server := o.join(t, "/", nil)
		must(0, client.NetConn().(*net.TCPConn).CloseWrite())
		equal(t, "the server's close code", ending(server).Code, websocket.CloseAbnormalClosure)
		pass(t, server, client, websocket.TextMessage, []byte("bye"))
		o.stop()
		o.closed("the client dropped the connection: ")
		equal(t, "the recording", strings.Join(o.texts, " "), "bye")
	})
}

func TestFrozenServerIsNotAwaitedForever(t *testing.T) {
	overEveryLink(t, time.Millisecond, func(t *testing.T, o *outage) {
		client, _ := o.join(t, "/", nil)
		client.Close()
		o.closed("the client dropped the connection: ")
	})
}

func TestStuckClientHoldsUpNobodyElse(t *testing.T) {
	overEveryLink(t, time.Millisecond, func(t *testing.T, o *outage) {
		stuck, flooding := o.join(t, "/", nil)
		flood(t, flooding)
		pass(t, stuck, flooding, websocket.TextMessage, []byte("still heard"))
		client, server := o.join(t, "/", nil)
		pass(t, server, client, websocket.TextMessage, []byte("hello"))

		// Only the client's own writes can show that the server has died.
		reset(flooding)
		_ = stuck.WriteMessage(websocket.TextMessage, []byte("anyone?")) // the proxy may have found out already
		o.closed("the server dropped the connection: ")
	})
}

func TestStuckClientDoesNotHoldUpStopping(t *testing.T) {
	overEveryLink(t, 0, func(t *testing.T, o *outage) {
		t.Parallel()
		_, flooding := o.join(t, "/", nil)
		flood(t, flooding)
		o.stop()
		o.closed(stopped)
	})
}
