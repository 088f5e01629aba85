package demo

import (
	"bytes"
	"cmp"
	"math"
	"time"

	"ticktap/replay/record"
	"ticktap/tap/link"
)

const (
	// packetTime is how long a packet takes on the virtual clock: about what it does on loopback.
	packetTime = 10 * time.Microsecond
	// virtualConn numbers the only connection.
	virtualConn = 1
	never       = time.Duration(math.MaxInt64)
)

// Record plays the scene at once, on a virtual clock and with no sockets, and
// appends the records that a tap would. They are the same every time.
func (s Scene) Record(sink record.Sink) error {
	if s.Game == record.WebSocket {
		return s.stream.Record(sink, "ws://demo/"+s.Name, s.Length, s.Link)
	}
	l := virtualLink{sink: sink, conditions: s.Link, threshold: -1}
	for _, dir := range []record.Dir{record.ToClient, record.ToServer} {
		p, err := s.newPeer(dir)
		if err != nil {
			return err
		}
		l.ends[dir] = &end{peer: p, flying: link.NewQueue[[][]byte](virtualConn, dir)}
	}

	link.New(s.Link).NoteTo(func(key, value string) {
		l.keep(sink.Append(record.NewSetting(0, key, value)))
	})
	l.append(record.Record{Kind: record.Open, Data: record.Marshal(record.Opening{Game: s.Game, Source: record.Proxy, Server: "demo:" + s.Name})})
	if !s.Link.Perfect() {
		l.append(record.Record{Kind: record.RoundTrip, Data: record.Marshal(record.Ping{Micros: s.Link.Lag.Microseconds()})})
	}
	l.logIn()
	l.play()
	l.append(record.Record{Kind: record.Close})
	return l.err
}

// virtualLink joins two peers and records what passes the client's end.
type virtualLink struct {
	sink       record.Sink
	conditions link.Conditions
	// ends are indexed by the direction in which they send.
	ends      [2]*end
	now       time.Duration
	threshold int
	// err is the first failure, which ends the scene.
	err error
}

// end is a peer on the virtual clock, with the packets that it has under way.
type end struct {
	*peer
	due time.Duration
	// flying has the packets of each write.
	flying *link.Queue[[][]byte]
}

func (e *end) nextTick() time.Duration {
	if !e.ticking() {
		return never
	}
	return e.due
}

// logIn records the prelude, which takes no notice of the link's conditions.
func (l *virtualLink) logIn() {
	const host, port = "127.0.0.1", 25565
	_, err := l.ends[record.ToClient].prelude(host, port)
	l.keep(err)
	prelude, err := l.ends[record.ToServer].prelude(host, port)
	l.keep(err)
	for _, packet := range prelude {
		l.tap(packet.Dir, packet.Data)
		if packet.StartsCompression {
			l.threshold = compressFrom
		}
	}
}

func (l *virtualLink) play() {
	server, client := l.ends[record.ToClient], l.ends[record.ToServer]
	server.due = l.now
	for l.err == nil {
		next := min(server.flying.Next(), client.flying.Next(), server.nextTick(), client.nextTick())
		if next == never {
			return
		}
		l.now = max(l.now, next)
		switch next {
		case server.flying.Next():
			l.deliver(server, client)
		case client.flying.Next():
			l.deliver(client, server)
		case server.nextTick():
			l.tick(server)
		default:
			l.tick(client)
		}
	}
}

func (l *virtualLink) tick(e *end) {
	e.due += tickLength
	packets, err := e.advance()
	l.keep(err)
	l.send(e, packets)
}

func (l *virtualLink) send(from *end, packets [][]byte) {
	if len(packets) == 0 {
		return
	}
	if from.dir == record.ToServer {
		l.tap(from.dir, packets...)
	}
	from.flying.Push(packets, l.conditions, l.now)
}

func (l *virtualLink) deliver(from, to *end) {
	packets := from.flying.Pop()
	if !to.ticking() {
		to.due = l.now + to.phase // these packets may start it
	}
	if from.dir == record.ToClient {
		l.tap(from.dir, packets...)
	}
	var answers [][]byte
	for _, data := range packets {
		more, err := to.hear(data)
		l.keep(err)
		answers = append(answers, more...)
	}
	l.send(to, answers)
}

// tap records packets, which it frames only to learn their size on the wire.
func (l *virtualLink) tap(dir record.Dir, packets ...[]byte) {
	for _, data := range packets {
		packet, err := split(data)
		l.keep(err)
		var frame bytes.Buffer
		l.keep(packet.Pack(&frame, l.threshold))
		l.now += packetTime
		l.append(record.Record{Kind: record.Binary, Dir: dir, WireSize: frame.Len(), Data: data})
	}
}

func (l *virtualLink) append(r record.Record) {
	if r.Time, r.Conn = l.now, virtualConn; l.err == nil {
		l.err = l.sink.Append(r)
	}
}

func (l *virtualLink) keep(err error) { l.err = cmp.Or(l.err, err) }
