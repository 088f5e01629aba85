package mcproxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"ticktap/decode/minecraft/framing"
	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
	"ticktap/tap"
)

// maxName is how far into a login the player's name can reach: 16 characters
// of up to three bytes, after the frame's length, the id and their own length.
const maxName = 64

// session is what a relay does for a player beyond copying bytes: it stands in
// for both peers when they exchange keys, and keeps transfers on the proxy.
type session struct {
	*relay
	proxy *server
	// hello is the handshake as the client sent it.
	hello  framing.Handshake
	player atomic.Pointer[string]
	// exchange is set once the server has asked for encryption.
	exchange atomic.Pointer[exchange]
	// left is set once the client has closed its side, and kicked once we have closed ours.
	left, kicked atomic.Bool
	// joining ends with the login, so that a slow session service doesn't outlast it.
	joining context.Context
	abandon context.CancelFunc

	// These belong to the direction that reads the server.
	sieve *framing.Sieve
	asked bool

	// These belong to the direction that reads the client.
	frames    framing.Boundaries
	opening   []byte
	pending   []byte
	responded bool
}

func newSession(ctx context.Context, s *server, r *relay, hello greeting) *session {
	n := &session{relay: r, proxy: s, hello: hello.handshake, sieve: framing.NewSieve(hello.handshake.Protocol)}
	n.joining, n.abandon = context.WithCancel(ctx)
	early := hello.data[hello.handshake.Size:]
	n.learnName(early)
	n.frames.Scan(early)
	return n
}

func (s *session) learnName(data []byte) {
	if len(s.opening) == maxName || s.player.Load() != nil {
		return
	}
	s.opening = append(s.opening, data[:min(len(data), maxName-len(s.opening))]...)
	if name, ok := framing.PlayerName(s.opening); ok {
		s.player.Store(&name)
	}
}

func (s *session) playerName() string {
	if name := s.player.Load(); name != nil {
		return *name
	}
	return ""
}

// fromClient takes a read of the client, and returns what to record and forward.
func (s *session) fromClient(data []byte) chunk {
	if s.kicked.Load() {
		return chunk{}
	}
	if s.responded {
		return chunk{data: data}
	}
	s.learnName(data)
	e, start := s.exchange.Load(), 0
	if e == nil {
		s.frames.Scan(data)
		return chunk{data: data}
	}
	if len(s.pending) == 0 {
		// Only the end of a frame that was under way is scanned, so that the scan stays at a boundary.
		ahead := s.frames
		start = ahead.Scan(data)
		s.frames.Scan(data[:start])
	}
	s.pending = append(s.pending, data[start:]...)
	c, err := s.awaitResponse(s.joining, e, data[:start:start])
	if err != nil {
		if s.joining.Err() == nil {
			_ = s.dismiss(err, e.compressed) // the pumps end as the peers hang up
		}
		s.kicked.Store(true)
	}
	return c
}

// Pass records and forwards the server's bytes.
func (s *session) Pass(data []byte) error {
	s.record(record.ToClient, data)
	return s.send(data)
}

func (s *session) send(data []byte) error {
	_, err := s.client.Write(data)
	return err
}

// serverEnded tells a client that is still logging in why it can't. Any other
// gets what was held back.
func (s *session) serverEnded(cause error) {
	if e := s.exchange.Load(); e != nil && !s.left.Load() && !s.kicked.Load() {
		// A client that is about to encrypt couldn't read a plain reason.
		select {
		case <-e.answered:
		case <-time.After(grace):
		}
	}
	if !s.sieve.LoggingIn() || s.left.Load() {
		if held := s.sieve.Held(); len(held) > 0 {
			_ = s.Pass(held) // the connection is ending either way
		}
		return
	}
	reason := errors.New("the server closed the connection during login")
	if !errors.Is(cause, io.EOF) {
		reason = fmt.Errorf("lost the server during login: %w", tap.Cause(cause))
	}
	_ = s.kick(hint.With(reason, "look in the server's log, and join again")) // as above
}

// kick is dismiss for the direction that reads the server.
func (s *session) kick(reason error) error { return s.dismiss(reason, s.sieve.Compressed()) }

// dismiss ends a login, puts reason on the disconnect screen and the terminal, and returns it.
func (s *session) dismiss(reason error, compressed bool) error {
	if s.kicked.Swap(true) {
		return reason
	}
	s.end(reason.Error())
	s.abandon()
	s.proxy.notify(reason)
	s.windDown()
	// A client that is gone needs no reason.
	_ = s.send(framing.Frame(framing.Disconnect("ticktap: "+reason.Error()+"\n\n"+hint.Of(reason)), compressed))
	closeWrite(s.client.Conn)
	closeWrite(s.server.Conn)
	return reason
}
