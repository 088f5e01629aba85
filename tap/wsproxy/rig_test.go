package wsproxy

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"ticktap/replay/record"
	"ticktap/tap"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// must is for steps that only a broken test machine fails.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s is %v, want %v", what, got, want)
	}
}

// tape keeps records, which can be read once the recorder has closed.
type tape struct{ records []record.Record }

func (*tape) Advance(time.Duration) {}
func (t *tape) Append(r record.Record) error {
	r.Data = bytes.Clone(r.Data)
	t.records = append(t.records, r)
	return nil
}

func (t *tape) of(kind record.Kind) (found []record.Record) {
	for _, r := range t.records {
		if r.Kind == kind {
			found = append(found, r)
		}
	}
	return found
}

// rig is a proxy in front of a loopback server. The test plays both peers.
type rig struct {
	tape
	front    string
	back     *httptest.Server
	accepted chan *websocket.Conn
	requests chan *http.Request
	stop     func()
}

// newRig serves handler, or accepts WebSockets if that is nil. adjust may be nil.
func newRig(tb testing.TB, handler http.HandlerFunc, adjust func(*rig, *Proxy)) *rig {
	r := &rig{accepted: make(chan *websocket.Conn, 1), requests: make(chan *http.Request, 8)}
	if handler == nil {
		handler = r.accept
	}
	r.back = httptest.NewServer(handler)
	proxy := &Proxy{Target: must(ParseURL(r.back.URL))}
	if adjust != nil {
		adjust(r, proxy)
	}
	if proxy.Recorder == nil {
		proxy.Recorder = tap.NewRecorder(&r.tape)
	}
	listener := must(tap.Listen("127.0.0.1:0"))
	r.front = listener.Addr().String()
	ctx, cancel := context.WithCancel(tb.Context())
	served := make(chan error)
	go func() { served <- proxy.Serve(ctx, listener) }()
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

func (r *rig) accept(w http.ResponseWriter, request *http.Request) {
	r.requests <- request
	upgrader := websocket.Upgrader{Subprotocols: []string{"game"}, CheckOrigin: func(*http.Request) bool { return true }}
	r.accepted <- must(upgrader.Upgrade(w, request, nil))
}

func (r *rig) join(tb testing.TB, path string, header http.Header) (client, server *websocket.Conn) {
	client, _, err := new(websocket.Dialer).Dial("ws://"+r.front+path, header)
	if err != nil {
		tb.Fatal(err)
	}
	return bounded(tb, client), bounded(tb, <-r.accepted)
}

func bounded(tb testing.TB, conn *websocket.Conn) *websocket.Conn {
	_ = conn.SetReadDeadline(time.Now().Add(time.Minute))
	tb.Cleanup(func() { conn.Close() })
	return conn
}

// pass sends a message, and checks that it arrives unchanged.
func pass(tb testing.TB, from, to *websocket.Conn, kind int, data []byte) {
	tb.Helper()
	sent := make(chan error)
	go func() { sent <- from.WriteMessage(kind, data) }()
	gotKind, got, err := to.ReadMessage()
	if err = errors.Join(err, <-sent); err != nil || gotKind != kind || !bytes.Equal(got, data) {
		tb.Fatalf("sent %d bytes of type %d, got %d of type %d: %v", len(data), kind, len(got), gotKind, err)
	}
}

// ending reads up to the end of a connection, and describes it.
func ending(conn *websocket.Conn) websocket.CloseError {
	for {
		if _, _, err := conn.ReadMessage(); err != nil {
			if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
				return *closed
			}
			return websocket.CloseError{Text: err.Error()}
		}
	}
}
