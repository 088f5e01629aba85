package wsproxy

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strings"
	"sync"

	"ticktap/decode/socketio"
	"ticktap/internal/helper/credential"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
)

// upgradePacket is how an Engine.IO client says that it has moved to the WebSocket.
const upgradePacket = "5"

// isPoll reports whether r belongs to Engine.IO's polling transport. JSONP, marked by j, wraps its packets in script.
func isPoll(r *http.Request) bool {
	query := r.URL.Query()
	return (r.Method == http.MethodGet || r.Method == http.MethodPost) &&
		query.Has("EIO") && query.Get("transport") == "polling" && !query.Has("j")
}

// passPoll delays and records one request and its reply. Like a WebSocket's
// messages, both are stamped at the client's end of the simulated link.
func (s *server) passPoll(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	r = r.Clone(r.Context())
	offerInflatable(r.Header)
	id := r.URL.Query().Get("sid")
	if id == "" {
		s.passHandshake(ctx, w, r)
		return
	}
	polled := s.sessions.use(id)
	if polled == nil {
		s.passHTTP(w, r, nil)
		return
	}
	defer polled.release()
	if r.Method == http.MethodPost {
		body, whole := peek(&r.Body, maxMessage)
		polled.record(record.ToServer, body, whole)
	}
	polled.network.cross(record.ToServer)
	s.passHTTP(w, s.sampling(r, polled), func(response *http.Response) {
		body, whole := peek(&response.Body, maxMessage)
		polled.network.cross(record.ToClient)
		switch {
		case response.StatusCode == http.StatusBadRequest:
			polled.end("the server refused a poll with status 400")
		case response.StatusCode == http.StatusOK && r.Method == http.MethodGet && r.Context().Err() == nil:
			polled.record(record.ToClient, body, whole)
		}
	})
}

// passHandshake starts a session if the server's reply opens one.
func (s *server) passHandshake(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	network := newPollLink(ctx, s.Link.Connect())
	network.cross(record.ToServer)
	s.passHTTP(w, r, func(response *http.Response) {
		body, whole := peek(&response.Body, maxMessage)
		network.cross(record.ToClient)
		id := sessionID(body)
		if id == "" {
			return
		}
		asked := response.Request
		polled := &session{id: id, network: network, recording: transcribe(s.Recorder, record.Opening{
			Game: record.WebSocket, Source: record.Proxy, Server: address(s.Target), Client: r.RemoteAddr,
			URL: credential.URL(asked.URL.String()), Headers: masked(asked.Header),
		})}
		s.sessions.add(polled)
		s.probe.Offer(r, "", polled.recording)
		polled.record(record.ToClient, body, whole)
	})
}

// sessionID returns the sid in a body that starts with an open packet.
func sessionID(body []byte) string {
	body, _ = inflate(body, maxMessage) // what doesn't inflate opens nothing
	for packet := range socketio.Split(body) {
		var open struct{ SID string }
		if payload, ok := bytes.CutPrefix(packet, []byte("0")); ok && json.Unmarshal(payload, &open) == nil {
			return open.SID
		}
	}
	return ""
}

func (s *session) record(dir record.Dir, body []byte, whole bool) {
	if !whole {
		s.recording.Skip(dir, record.Loss{Bytes: int64(len(body)), Reason: fmt.Sprintf("a polling body broke off, or was %s of %d MiB", record.OverLimit, maxMessage>>20)})
		return
	}
	s.recording.Traffic(dir, body, 0)
	// A close packet comes last. Engine.IO 3 writes its length in front.
	if string(body) == "1" || string(body) == "1:1" || bytes.HasSuffix(body, []byte("\x1e1")) {
		s.end(author(dir) + " closed the session")
	}
}

// sampling records the ping from the socket that r is sent on.
func (s *server) sampling(r *http.Request, polled *session) *http.Request {
	if !polled.sampleDue() {
		return r
	}
	return r.WithContext(httptrace.WithClientTrace(r.Context(), &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		if secured, ok := got.Conn.(*tls.Conn); ok {
			got.Conn = secured.NetConn()
		}
		if measured, ok := tap.RoundTrip(got.Conn); ok {
			polled.recording.RoundTrip(s.Link.Ping(measured))
		}
	}}))
}

// offerInflatable keeps a CDN from choosing a compression that [inflate] doesn't know.
func offerInflatable(header http.Header) {
	offers := strings.Split(strings.Join(header.Values("Accept-Encoding"), ","), ",")
	offers = slices.DeleteFunc(offers, func(offer string) bool {
		name, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(offer)), ";")
		return name != "gzip" && name != "deflate"
	})
	if header.Del("Accept-Encoding"); len(offers) > 0 {
		header.Set("Accept-Encoding", strings.TrimSpace(strings.Join(offers, ",")))
	}
}

// pollLink is the simulated link under a session, which its requests share.
type pollLink struct {
	link.Conn
	stopped <-chan struct{}
	mu      sync.Mutex
	lines   [2]*link.Line[chan struct{}]
}

func newPollLink(ctx context.Context, conn link.Conn) *pollLink {
	l := &pollLink{Conn: conn, stopped: ctx.Done()}
	for dir := range l.lines {
		l.lines[dir] = link.NewLine(ctx, conn, record.Dir(dir), func(arrived chan struct{}) error { close(arrived); return nil }, nil)
	}
	return l
}

// cross waits for as long as a message takes. As each message has a caller
// that waits for it, the lines need no draining.
func (l *pollLink) cross(dir record.Dir) {
	arrived := make(chan struct{})
	l.mu.Lock()
	_ = l.lines[dir].Push(arrived, 0) // only stopping breaks a line
	l.mu.Unlock()
	select {
	case <-arrived:
	case <-l.stopped:
	}
}
