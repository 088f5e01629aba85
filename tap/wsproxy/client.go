package wsproxy

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/url"

	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
)

// Client is ticktap's own connection to a server.
type Client struct{ server *upstream }

// Connect joins target with the given request header. The caller must call Close.
func Connect(ctx context.Context, target *url.URL, trust *tls.Config, header http.Header) (*Client, error) {
	server, err := join(ctx, socketURL(target, new(url.URL)), trust, header)
	if refused, ok := errors.AsType[*refusal](err); ok {
		refused.conn.Close()
		if code := refused.response.StatusCode; code == http.StatusUnauthorized || code == http.StatusForbidden {
			return nil, hint.With(err, "pass the credentials or the Origin that it expects with --header 'NAME: VALUE'")
		}
		return nil, hint.With(err, "check the URL's path and query against those that the game's client uses")
	} else if err != nil {
		return nil, err
	}
	server.opening.Source = record.Direct
	return &Client{server}, nil
}

// Close drops the connection.
func (c *Client) Close() { c.server.tcp.Close() }

// Run sends the texts, and then records and answers pings until the server
// closes or ctx ends. simulated may be nil.
func (c *Client) Run(ctx context.Context, recorder *tap.Recorder, simulated *link.Link, texts []string) {
	r, server := newRelay(c.server, recorder, simulated), &c.server.peer
	defer r.attend(ctx, c.Close, server)()

	toServer := r.line(ctx, record.ToServer, func(m piece) {
		server.write(m.op, m.data)
		server.socket.flush()
	})
	send := r.sender(record.ToServer, toServer)
	toClient := r.line(ctx, record.ToClient, func(m piece) {
		switch m.op {
		case opPing:
			send(opPong, m.data)
		case opClose:
			send(opClose, m.data)
		}
	})
	for _, text := range texts {
		send(opText, []byte(text))
	}
	server.read(r.sender(record.ToClient, toClient), func(err error) { r.noteEnd(record.ToClient, err) })
	// Only ctx breaks a line.
	_ = toClient.Drain()
	_ = toServer.Drain()
}
