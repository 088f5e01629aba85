package stream

import (
	"math"
	"time"

	"ticktap/replay/record"
	"ticktap/tap/link"
)

const (
	// conn numbers the only connection.
	conn  = 1
	never = time.Duration(math.MaxInt64)
	// loopback stands for the round trip of the socket to the server.
	loopback = 50 * time.Microsecond
)

// Record plays the script at once, on a virtual clock and over a link with the
// given conditions, and appends the records that a tap would.
func (s Script) Record(sink record.Sink, url string, length time.Duration, c link.Conditions) error {
	return simulate(sink, url, s.newServer(length), s.newClient(), c)
}

// side is a role on the virtual clock, with the messages that it has under way.
type side struct {
	role
	dir    record.Dir
	flying *link.Queue[[]byte]
	// first is when the role's first tick falls.
	first time.Duration
	ticks int
}

func (s *side) nextTick() time.Duration {
	if !s.ticking() {
		return never
	}
	return s.first + tickTime(s.ticks)
}

// simulation is one connection on the virtual clock.
type simulation struct {
	sink       record.Sink
	conditions link.Conditions
	now        time.Duration
	err        error
}

func simulate(sink record.Sink, url string, srv *server, cl *client, c link.Conditions) error {
	s := &simulation{sink: sink, conditions: c}
	link.New(c).NoteTo(func(key, value string) {
		s.append(record.NewSetting(0, key, value))
	})
	s.append(record.Record{Conn: conn, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket, Source: record.Proxy, URL: url})})

	server := &side{role: srv, dir: record.ToClient, flying: link.NewQueue[[]byte](conn, record.ToClient)}
	client := &side{role: cl, dir: record.ToServer, flying: link.NewQueue[[]byte](conn, record.ToServer)}
	for ping := time.Duration(0); s.err == nil && (server.ticking() || server.flying.Len() > 0); {
		s.now = min(ping, server.nextTick(), client.nextTick(), server.flying.Next(), client.flying.Next())
		switch s.now {
		case ping:
			s.append(record.Record{Conn: conn, Kind: record.RoundTrip, Data: record.Marshal(record.Ping{Micros: (c.Lag + loopback).Microseconds()})})
			ping += time.Second
		case server.flying.Next():
			s.deliver(server, client)
		case client.flying.Next():
			s.deliver(client, server)
		case server.nextTick():
			s.tick(server)
		default:
			s.tick(client)
		}
	}
	s.append(record.Record{Conn: conn, Kind: record.Close, Data: []byte("the server closed the connection")})
	return s.err
}

func (s *simulation) tick(from *side) {
	messages, err := from.tick()
	s.keep(err)
	from.ticks++
	for _, data := range messages {
		if from.dir == record.ToServer {
			s.tap(from.dir, data)
		}
		from.flying.Push(data, s.conditions, s.now)
	}
}

func (s *simulation) deliver(from, to *side) {
	data := from.flying.Pop()
	if from.dir == record.ToClient {
		s.tap(from.dir, data)
	}
	if !to.ticking() {
		to.first = s.now // this message may start it
	}
	s.keep(to.hear(data))
}

func (s *simulation) tap(dir record.Dir, data []byte) {
	s.append(record.Record{Conn: conn, Kind: record.Text, Dir: dir, Data: data})
}

func (s *simulation) append(r record.Record) {
	r.Time = s.now
	s.keep(s.sink.Append(r))
}

func (s *simulation) keep(err error) {
	if s.err == nil {
		s.err = err
	}
}
