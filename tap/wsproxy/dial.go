package wsproxy

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"ticktap/internal/helper/credential"
	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
	"ticktap/tap"
)

const (
	// dialTimeout bounds connecting, for an address that swallows packets.
	dialTimeout = 10 * time.Second
	// handshakeTimeout bounds the wait for HTTP headers from either side.
	handshakeTimeout = 30 * time.Second
	// maxAnswer bounds the headers of the server's answer, as net/http bounds a client's.
	maxAnswer = http.DefaultMaxHeaderBytes
	// frameSize is where gorilla splits a message to the server. Chromium splits at about the same size.
	frameSize = 128 << 10

	protocolHeader = "Sec-Websocket-Protocol"
)

// Check connects to target once and hangs up, so that a wrong address or
// certificate is reported before anyone joins.
func Check(ctx context.Context, target *url.URL, trust *tls.Config) error {
	conn, _, err := dial(ctx, target, trust)
	if err != nil {
		return err
	}
	conn.Close()
	return nil
}

// route is the TCP connection under a stream, and the time that it took to open.
type route struct {
	tcp     net.Conn
	connect time.Duration
}

func dial(ctx context.Context, target *url.URL, trust *tls.Config) (net.Conn, route, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	start := time.Now()
	tcp, err := new(net.Dialer).DialContext(ctx, "tcp", address(target))
	if err != nil {
		advice := "check that the server is running, and that this is its port"
		if _, ok := errors.AsType[*net.DNSError](err); ok {
			advice = "check the server's name"
		} else if ctx.Err() != nil {
			advice = "check the address, and that no firewall blocks the port"
		}
		return nil, route{}, hint.With(fmt.Errorf("can't reach %s: %w", address(target), tap.Cause(err)), advice)
	}
	via := route{tcp, time.Since(start)}
	if !secure(target) {
		return tcp, via, nil
	}
	config := new(tls.Config)
	if trust != nil {
		config = trust.Clone()
	}
	config.ServerName, config.NextProtos = target.Hostname(), []string{"http/1.1"}
	conn := tls.Client(tcp, config)
	if err = conn.HandshakeContext(ctx); err == nil {
		return conn, via, nil
	}
	tcp.Close()
	if bad, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return nil, route{}, hint.With(fmt.Errorf("can't trust the certificate of %s: %w", address(target), bad.Err),
			"name its authority with --ca FILE, or skip the check with --insecure")
	}
	return nil, route{}, hint.With(fmt.Errorf("can't start TLS with %s: %w", address(target), tap.Cause(err)),
		"if the server doesn't use TLS, write ws:// for wss://")
}

// upstream is an open WebSocket to the server.
type upstream struct {
	peer
	route
	// answer is the header of the server's handshake.
	answer http.Header
	// opening is masked, and lacks the source and the client.
	opening record.Opening
}

// refusal is an answer other than a WebSocket. Its receiver must close conn.
type refusal struct {
	url      string
	response *http.Response
	conn     net.Conn
}

func (r *refusal) Error() string {
	code := r.response.StatusCode
	return strings.TrimSpace(fmt.Sprintf("%s refused the WebSocket with status %d %s", r.url, code, http.StatusText(code)))
}

// join opens a WebSocket. Compression is never offered: it would cost time on both legs.
func join(ctx context.Context, target *url.URL, trust *tls.Config, header http.Header) (*upstream, error) {
	conn, via, err := dial(ctx, target, trust)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { via.tcp.Close() })()

	header = endToEnd(header)
	authorise(header, target)
	if offer := header.Values(protocolHeader); len(offer) > 1 {
		header.Set(protocolHeader, strings.Join(offer, ", "))
	}
	bare := *target
	bare.User = nil
	opening := record.Opening{Game: record.WebSocket, Server: address(target), URL: credential.URL(bare.String()), Headers: masked(header)}
	if header.Get("User-Agent") == "" {
		header.Set("User-Agent", "") // or net/http sends its own
	}

	sock := &socket{Conn: conn}
	sock.beforeRead = sock.flush
	shake := &handshake{socket: sock}
	dialled := func(context.Context, string, string) (net.Conn, error) { return shake, nil }
	dialer := websocket.Dialer{
		NetDialContext: dialled, NetDialTLSContext: dialled,
		HandshakeTimeout: handshakeTimeout, ReadBufferSize: bufferSize, WriteBufferSize: frameSize,
	}
	ws, response, err := dialer.DialContext(ctx, bare.String(), header)
	if err == nil {
		shake.done, shake.seen, sock.beforeRead = true, nil, nil
		opening.Subprotocol = credential.Subprotocol(ws.Subprotocol(), header.Get(protocolHeader))
		return &upstream{peer{ws: ws, socket: sock}, via, response.Header, opening}, nil
	}
	if response != nil && response.StatusCode >= http.StatusOK {
		if whole, err := http.ReadResponse(bufio.NewReader(io.MultiReader(bytes.NewReader(shake.seen), conn)), nil); err == nil {
			return nil, &refusal{opening.URL, whole, via.tcp}
		}
	}
	via.tcp.Close()
	return nil, hint.With(fmt.Errorf("%s gave no WebSocket handshake: %s", opening.URL, credential.Text(tap.Cause(err).Error())),
		"check that this is the game's WebSocket port, and whether it needs wss://")
}

// handshake keeps the server's answer, and the connection open: of a refusal,
// gorilla reads one kilobyte and hangs up, and the client is owed all of it.
type handshake struct {
	*socket
	seen []byte
	done bool
}

func (h *handshake) Read(p []byte) (int, error) {
	if len(h.seen) > maxAnswer {
		return 0, errors.New("its headers are too long")
	}
	n, err := h.socket.Read(p)
	if !h.done {
		h.seen = append(h.seen, p[:n]...)
	}
	return n, err
}

func (*handshake) Close() error { return nil }

// authorise sends the user and password of the target's URL, unless the client has its own.
func authorise(header http.Header, target *url.URL) {
	if target.User != nil && header.Get("Authorization") == "" {
		password, _ := target.User.Password()
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(target.User.Username()+":"+password)))
	}
}

// endToEnd copies a header without the lines that concern only one leg.
func endToEnd(header http.Header) http.Header {
	kept := http.Header{}
	maps.Copy(kept, header.Clone())
	for name := range strings.SplitSeq(strings.Join(header.Values("Connection"), ","), ",") {
		kept.Del(strings.TrimSpace(name))
	}
	for _, name := range []string{
		"Connection", "Keep-Alive", "Proxy-Authorization", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
		"Sec-WebSocket-Accept", "Sec-WebSocket-Extensions", "Sec-WebSocket-Key", "Sec-WebSocket-Version",
	} {
		kept.Del(name)
	}
	return kept
}

func masked(header http.Header) []record.Header {
	var lines []record.Header
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			lines = append(lines, record.Header{Name: name, Value: credential.Header(name, value)})
		}
	}
	return lines
}
