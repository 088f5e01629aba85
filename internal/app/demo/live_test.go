package demo

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"reflect"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/helper/mcencode"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
	"ticktap/tap/mcproxy"
	"ticktap/tap/wsproxy"
)

// Advance makes a tape a [tap.Log].
func (*tape) Advance(time.Duration) {}

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// streams parts the messages after the handshake, which holds a port, into runs
// whose order doesn't depend on timing: the server's, and each kind of the client's.
func (records tape) streams() map[string][]string {
	streams := map[string][]string{}
	greeted := false
	for _, r := range records {
		if r.Kind != record.Binary {
			continue
		}
		key := r.Dir.String()
		if r.Dir == record.ToServer {
			id, _ := protocol.VarInt(r.Data)
			key = fmt.Sprintf("%s %#x", key, id)
		}
		if greeted {
			streams[key] = append(streams[key], fmt.Sprintf("%d:%x", r.WireSize, r.Data))
		}
		greeted = true
	}
	return streams
}

func TestLiveEqualsRecorded(t *testing.T) {
	oldest := steps()
	oldest.Protocol = mcencode.Oldest
	for _, s := range []Scene{village(), steps(), oldest} {
		t.Run(fmt.Sprint(s.Name, s.Protocol), func(t *testing.T) {
			t.Parallel()
			s.Length = 400 * time.Millisecond
			got, want := playThroughProxy(t, s).streams(), recorded(t, s).streams()
			if !reflect.DeepEqual(got, want) {
				t.Errorf("the proxy recorded\n%v\nwant\n%v", got, want)
			}
		})
	}
}

func (records tape) serverTexts() (texts []string) {
	for _, r := range records {
		if r.Kind == record.Text && r.Dir == record.ToClient {
			texts = append(texts, string(r.Data))
		}
	}
	return texts
}

func TestLiveStreamEqualsRecorded(t *testing.T) {
	for _, s := range streamScenes() {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			s.Length = 400 * time.Millisecond
			got, want := playThroughProxy(t, s).serverTexts(), recorded(t, s).serverTexts()
			if s.Name == "course" && len(got) == len(want) {
				got, want = got[:2], want[:2] // later acknowledgements depend on timing
			}
			if len(got) == 0 || !reflect.DeepEqual(got, want) {
				t.Errorf("the proxy recorded\n%v\nwant\n%v", got, want)
			}
		})
	}
}

func playThroughProxy(t *testing.T, s Scene) tape {
	t.Helper()
	back, front := listen(t), listen(t)
	log := closingTape{closed: make(chan struct{})}
	recorder, notify := tap.NewRecorder(&log), func(err error) { t.Error(err) }
	serve := (&mcproxy.Proxy{Server: back.Addr().String(), Recorder: recorder, Notify: notify}).Serve
	if s.Game == record.WebSocket {
		target := &url.URL{Scheme: "ws", Host: back.Addr().String()}
		serve = (&wsproxy.Proxy{Target: target, Recorder: recorder, Link: link.New(s.Link), Notify: notify}).Serve
	}

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var group errgroup.Group
	group.Go(func() error { return s.Serve(ctx, back) })
	group.Go(func() error { return serve(ctx, front) })

	err := s.Play(ctx, front.Addr().String())
	select {
	case <-log.closed:
	case <-ctx.Done():
		t.Error("the connection never closed")
	}
	cancel()
	if err := errors.Join(err, group.Wait(), recorder.Close()); err != nil {
		t.Fatal(err)
	}
	return log.tape
}

// closingTape tells when its one connection has ended.
type closingTape struct {
	tape
	closed chan struct{}
}

func (c *closingTape) Append(r record.Record) error {
	if r.Kind == record.Close {
		defer close(c.closed)
	}
	return c.tape.Append(r)
}

// interrupted plays a long scene, stops one side in its third tick, and returns what Play did.
func interrupted(t *testing.T, stopServer bool) error {
	t.Helper()
	serverCtx, endServer := context.WithCancel(t.Context())
	clientCtx, endClient := context.WithCancel(t.Context())
	defer endClient()
	end := endClient
	if stopServer {
		end = endServer
	}
	s := steps()
	s.script = func(s *stage) { s.when(func() bool { return s.tick == 2 }, end) }

	listener := listen(t)
	served := make(chan error)
	go func() { served <- s.Serve(serverCtx, listener) }()
	err := s.Play(clientCtx, listener.Addr().String())
	endServer()
	if err := <-served; err != nil {
		t.Errorf("Serve: %v", err)
	}
	return err
}

func TestPlayEndsQuietlyWithItsContext(t *testing.T) {
	if err := interrupted(t, false); err != nil {
		t.Error(err)
	}
}

func TestPlayReportsALostServer(t *testing.T) {
	if err := interrupted(t, true); !errors.Is(err, errHungUp) {
		t.Errorf("got %v, want a lost connection", err)
	}
}
