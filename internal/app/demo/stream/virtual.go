package stream

import (
	"time"

	"ticktap/internal/app/demo/internal/harness"
	"ticktap/replay/record"
	"ticktap/tap/link"
)

// loopback stands for the round trip of the socket to the server.
const loopback = 50 * time.Microsecond

// Record plays the script at once, on a virtual clock and over a link with the
// given conditions, and appends the records that a tap would.
func (s Script) Record(sink record.Sink, url string, length time.Duration, c link.Conditions) error {
	return simulate(sink, url, s.newServer(length), s.newClient(), c)
}

func simulate(sink record.Sink, url string, srv *server, cl *client, c link.Conditions) error {
	l := &harness.Link{Sink: sink, Conditions: c, Rate: tickRate, EndsWithServer: true}
	l.Tap = func(dir record.Dir, data []byte) { l.Append(record.Record{Kind: record.Text, Dir: dir, Data: data}) }
	l.EverySecond = func() { l.Ping(c.Lag + loopback) }
	l.Open(record.Opening{Game: record.WebSocket, Source: record.Proxy, URL: url})
	return l.Play(srv, cl, []byte("the server closed the connection"))
}
