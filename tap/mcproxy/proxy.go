// Package mcproxy is the proxy for Minecraft Java Edition. It forwards the
// original bytes of every version, and records a copy. Where a server encrypts,
// it holds a key with each peer, and the bytes between the two are plain.
package mcproxy

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"ticktap/decode/minecraft/framing"
	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
)

// acceptPause keeps the proxy from spinning while it is out of file descriptors.
const acceptPause = 250 * time.Millisecond

// Proxy relays clients to one server.
type Proxy struct {
	// Server is a host and port, as [Address] returns them.
	Server   string
	Recorder *tap.Recorder
	// Link, if set, delays the traffic of players. Status pings go past it.
	Link *link.Link
	// Notify, if set, is told of trouble that doesn't stop the proxy, one call at a time.
	Notify func(error)
	// Account, if set, joins servers in online mode for the players.
	Account Account
	// ShareAccount allows that on a listener which other computers can reach.
	ShareAccount bool

	// patience replaces handshakeTimeout when it isn't zero.
	patience time.Duration
	// linger replaces closeTimeout when it isn't zero.
	linger time.Duration
}

// server is the state of one call of Serve.
type server struct {
	*Proxy
	address net.Addr
	// noAccount is why players can't join a server in online mode, or nil.
	noAccount error
	// key is made for the first client that has to encrypt.
	key       func() (*rsa.PrivateKey, error)
	transfers transfers
	notifying sync.Mutex
}

// Serve relays the clients of listener until ctx ends, which is not an error.
// It closes the listener, and returns after all connections have closed.
func (p *Proxy) Serve(ctx context.Context, listener net.Listener) error {
	defer listener.Close()
	host, port, err := splitAddress(p.Server)
	if err != nil {
		return badAddress(p.Server, err)
	}
	if reaches(ctx, host, port, listener.Addr()) {
		return hint.With(fmt.Errorf("%s is ticktap's own address", p.Server),
			"give the address of the Minecraft server, or move ticktap with --listen")
	}
	s := &server{
		Proxy: p, address: listener.Addr(), noAccount: p.withheld(listener.Addr()),
		key: sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, keyBits) }),
	}

	var clients sync.WaitGroup
	defer clients.Wait()
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	for ctx.Err() == nil {
		client, err := listener.Accept()
		switch {
		case err == nil:
			clients.Go(func() { s.serve(ctx, client) })
		case ctx.Err() != nil:
		case errors.Is(err, net.ErrClosed):
			return fmt.Errorf("can't accept clients: %w", tap.Cause(err))
		default:
			s.notify(fmt.Errorf("can't accept a client: %w", tap.Cause(err)))
			select {
			case <-time.After(acceptPause):
			case <-ctx.Done():
			}
		}
	}
	return nil
}

func (s *server) notify(err error) {
	if s.Notify != nil {
		s.notifying.Lock()
		defer s.notifying.Unlock()
		s.Notify(err)
	}
}

func (s *server) serve(ctx context.Context, client net.Conn) {
	defer client.Close()
	defer context.AfterFunc(ctx, func() { client.Close() })()

	patience := cmp.Or(s.patience, handshakeTimeout)
	hello, err := readGreeting(client, patience)
	if err != nil {
		return // it left or stayed silent, as port checks do
	}
	if hello.kind == stranger {
		s.notify(hint.With(fmt.Errorf("%s sent no Minecraft handshake, so it is forwarded but not recorded", client.RemoteAddr()),
			"join with Java Edition 1.7 or later, and turn off the PROXY protocol in front of ticktap"))
	}

	target := s.Server
	if sent, ok := s.transferred(client, &hello, patience); ok {
		target, err = s.follow(ctx, sent)
	}
	dialled := time.Now()
	var upstream net.Conn
	if err == nil {
		upstream, err = dial(ctx, target)
	}
	if err != nil {
		if ctx.Err() == nil {
			s.notify(err)
			if hello.kind == login {
				refuse(client, err)
			}
		}
		return
	}
	connect := time.Since(dialled)
	defer upstream.Close()
	defer context.AfterFunc(ctx, func() { upstream.Close() })()

	r := &relay{client: &peer{Conn: client}, server: &peer{Conn: upstream}, linger: cmp.Or(s.linger, closeTimeout)}
	if hello.kind != login {
		r.run(ctx, rewrite(hello, target))
		return
	}
	r.session = newSession(ctx, s, r, hello)
	defer r.session.abandon()
	r.network = s.Link.Connect()
	r.recording = s.Recorder.Open(record.Opening{
		Game: record.Minecraft, Source: record.Proxy, Server: target, Client: client.RemoteAddr().String(),
	}, func(conn int, sink record.Sink) tap.Stream { return framing.NewStream(conn, sink) })

	watch, stopWatching := context.WithCancel(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		tap.WatchRoundTrip(watch, upstream, connect, func(d time.Duration) { r.recording.RoundTrip(s.Link.Ping(d)) })
	})
	reason := r.run(ctx, rewrite(hello, target))
	stopWatching()
	watching.Wait()
	r.recording.Close(reason)
}

// rewrite returns the greeting as if the client had dialled the server itself,
// which servers behind a virtual host insist on.
func rewrite(hello greeting, target string) []byte {
	if hello.kind != login && hello.kind != status {
		return hello.data
	}
	handshake := hello.handshake
	handshake.Host, handshake.Port, _ = splitAddress(target) // it has been dialled, so it is sound
	if i := strings.IndexByte(hello.handshake.Host, 0); i >= 0 {
		handshake.Host += hello.handshake.Host[i:]
	}
	return append(handshake.Append(nil), hello.data[handshake.Size:]...)
}
