// Package wsproxy taps WebSocket games: as a reverse proxy that also passes
// plain HTTP, or as a client of its own.
package wsproxy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"ticktap/internal/helper/credential"
	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/internal/probe"
	"ticktap/tap/link"
)

// Proxy relays clients to one server.
type Proxy struct {
	// Target is the server, as [ParseURL] returns it.
	Target *url.URL
	// TLS says which certificates to trust. Nil trusts the system's.
	TLS *tls.Config
	// Name is a host name that clients may use, beside localhost and IP addresses.
	Name     string
	Recorder *tap.Recorder
	// Link, if set, delays WebSockets and Socket.IO's polling in both directions.
	Link *link.Link
	// Notify, if set, is told of trouble that doesn't stop the proxy, one call at a time.
	Notify func(error)
	// Probe adds a script to HTML pages, and records the frames that it reports.
	Probe bool
	// ProbeOrigins may report too, from pages that load the script themselves. [ParseOrigin] returns one.
	ProbeOrigins []string

	// pollPatience, if set, replaces the constant.
	pollPatience time.Duration
	// linger, if set, replaces closeTimeout.
	linger time.Duration
}

// server is the state of one call of Serve.
type server struct {
	*Proxy
	transport *http.Transport
	probe     *probe.Probe // nil unless asked for
	notifying sync.Mutex
	processes processes
	sessions  sessions
}

// Serve relays the clients of listener until ctx ends, which is not an error.
// It closes the listener, and returns after all connections have closed.
func (p *Proxy) Serve(ctx context.Context, listener net.Listener) error {
	s := &server{Proxy: p, sessions: sessions{limit: maxSessions, patience: cmp.Or(p.pollPatience, pollPatience)}}
	defer s.sessions.endAll()
	if p.Probe {
		s.probe = probe.New(p.ProbeOrigins, s.notify)
	}
	s.transport = s.newTransport()
	defer s.transport.CloseIdleConnections()

	ctx, stop := context.WithCancel(ctx)
	// Handlers share this lock, for net/http doesn't wait for them.
	var handling sync.RWMutex
	front := &http.Server{
		ReadHeaderTimeout: handshakeTimeout, ErrorLog: silence(),
		BaseContext: func(net.Listener) context.Context { return ctx },
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			handling.RLock()
			defer handling.RUnlock()
			s.handle(ctx, w, r)
		}),
	}
	context.AfterFunc(ctx, func() { front.Close() })
	err := front.Serve(listener)
	stop()
	handling.Lock()
	defer handling.Unlock()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return fmt.Errorf("can't accept clients: %w", tap.Cause(err))
}

func (s *server) notify(err error) {
	if s.Notify != nil {
		s.notifying.Lock()
		defer s.notifying.Unlock()
		s.Notify(err)
	}
}

func (s *server) handle(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	switch {
	case ctx.Err() != nil:
		http.Error(w, "ticktap has stopped", http.StatusServiceUnavailable)
	case !s.answersTo(r.Host):
		s.notify(hint.With(fmt.Errorf("refused a request for the host %q", r.Host),
			"join by localhost or an IP address, or give that name to --listen"))
		http.Error(w, "ticktap answers only to localhost, IP addresses and the name given to --listen", http.StatusForbidden)
	case s.probe.Owns(r):
		s.probe.ServeHTTP(w, r)
	case websocket.IsWebSocketUpgrade(r):
		s.passSocket(ctx, w, r)
	case isPoll(r):
		s.passPoll(ctx, w, r)
	case isMatchmaking(r):
		s.passMatchmaking(w, r)
	case s.probe.MayBePage(r):
		s.passPage(w, r)
	default:
		s.passHTTP(w, r, nil)
	}
}

func (s *server) badGateway(w http.ResponseWriter, r *http.Request, err error) {
	if hint.Of(err) == "" {
		err = fmt.Errorf("%s didn't answer a request: %s", address(s.Target), credential.Text(tap.Cause(err).Error()))
	}
	if r.Context().Err() == nil {
		s.notify(err)
	}
	// The cause may hold parts of the target's URL, which are not the client's to see.
	http.Error(w, "ticktap got no answer from "+address(s.Target), http.StatusBadGateway)
}

// passSocket asks the server first, so that the client gets the server's decision.
func (s *server) passSocket(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	page := probe.Unmark(r)
	header := r.Header.Clone()
	header.Set("Host", s.hostFor(r))
	target := socketURL(s.Target, r.URL)
	if room, ok := s.processes.roomURL(r.URL); ok {
		if address(room) == address(target) {
			room.User = target.User // the credentials of the URL are for that server alone
		} else {
			header.Set("Host", room.Host)
		}
		target = room
	}
	up, err := join(r.Context(), target, s.TLS, header)
	if refused, ok := errors.AsType[*refusal](err); ok {
		s.notify(err)
		s.passRefusal(w, r, refused)
		return
	} else if err != nil {
		s.badGateway(w, r, err)
		return
	}
	defer up.tcp.Close()

	answer := endToEnd(up.answer)
	s.keepOnProxy(answer, r.Host)
	upgrader := websocket.Upgrader{
		ReadBufferSize: bufferSize, WriteBufferSize: bufferSize,
		CheckOrigin: func(*http.Request) bool { return true }, // the server has seen it and agreed
	}
	taken := &hijacker{ResponseWriter: w}
	ws, err := upgrader.Upgrade(taken, r, answer)
	if err != nil {
		s.notify(fmt.Errorf("%s sent a bad handshake: %w", r.RemoteAddr, err))
		return
	}
	defer ws.Close()
	taken.socket.flush()

	up.opening.Source, up.opening.Client = record.Proxy, r.RemoteAddr
	client, linger := &peer{ws: ws, socket: taken.socket}, cmp.Or(s.linger, closeTimeout)
	if polled := s.sessions.use(r.URL.Query().Get("sid")); polled != nil {
		defer polled.release()
		s.probe.Offer(r, page, polled.recording)
		(&relay{server: up, link: s.Link, network: polled.network.Conn, recording: polled.recording, polled: polled}).proxy(ctx, client, linger)
		return
	}
	fresh := newRelay(up, s.Recorder, s.Link)
	s.probe.Offer(r, page, fresh.recording)
	fresh.proxy(ctx, client, linger)
}

// hijacker hands gorilla a [socket] for the client's connection.
type hijacker struct {
	http.ResponseWriter
	socket *socket
}

func (h *hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(h.ResponseWriter).Hijack()
	h.socket = &socket{Conn: conn}
	return h.socket, buffered, err
}
