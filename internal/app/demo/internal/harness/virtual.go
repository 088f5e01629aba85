package harness

import (
	"cmp"
	"math"
	"slices"
	"time"

	"ticktap/replay/record"
	"ticktap/tap/link"
)

const (
	// conn numbers the only connection.
	conn  = 1
	never = time.Duration(math.MaxInt64)
)

// Link joins two peers on a virtual clock, and records what passes the client's end.
type Link struct {
	Sink       record.Sink
	Conditions link.Conditions
	// Rate is the ticks in a second.
	Rate int
	// Tap records a message with Append.
	Tap func(dir record.Dir, data []byte)
	// Batches makes the messages of one write travel, and get lost, together.
	Batches bool
	// EndsWithServer stops the play once the server's last message has arrived.
	// Otherwise it goes on until both peers are silent.
	EndsWithServer bool
	// EverySecond, if set, is called from the start of the play.
	EverySecond func()
	// Now is the clock, which Tap may move on.
	Now time.Duration

	// err is the first failure, which ends the scene.
	err error
}

// end is a peer on the virtual clock, with the messages that it has under way.
type end struct {
	Peer
	pace
	dir    record.Dir
	flying *link.Queue[[][]byte]
	// first is when the peer's first tick falls.
	first time.Duration
}

func (l *Link) newEnd(p Peer, dir record.Dir) *end {
	return &end{Peer: p, pace: pace{rate: l.Rate}, dir: dir, flying: link.NewQueue[[][]byte](conn, dir), first: l.Now}
}

func (e *end) nextTick() time.Duration {
	if !e.Ticking() {
		return never
	}
	return e.first + e.due()
}

// next is when the end has something to do.
func (e *end) next() time.Duration { return min(e.flying.Next(), e.nextTick()) }

// Open records the link's conditions and the start of the connection.
func (l *Link) Open(o record.Opening) {
	link.New(l.Conditions).NoteTo(func(key, value string) {
		l.Keep(l.Sink.Append(record.NewSetting(0, key, value)))
	})
	l.Append(record.Record{Kind: record.Open, Data: record.Marshal(o)})
}

// Ping records a round trip.
func (l *Link) Ping(took time.Duration) {
	l.Append(record.Record{Kind: record.RoundTrip, Data: record.Marshal(record.Ping{Micros: took.Microseconds()})})
}

// Play runs the peers to the end and records the close, with a reason if there
// is one. It returns the link's first failure.
func (l *Link) Play(serverPeer, clientPeer Peer, reason []byte) error {
	server, client := l.newEnd(serverPeer, record.ToClient), l.newEnd(clientPeer, record.ToServer)
	second := never
	if l.EverySecond != nil {
		second = l.Now
	}
	for l.err == nil && !l.over(server, client) {
		next := min(second, server.next(), client.next())
		l.Now = max(l.Now, next)
		switch next {
		case second:
			l.EverySecond()
			second += time.Second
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
	l.Append(record.Record{Kind: record.Close, Data: reason})
	return l.err
}

func (l *Link) over(server, client *end) bool {
	return server.next() == never && (l.EndsWithServer || client.next() == never)
}

func (l *Link) tick(e *end) {
	e.ticks++
	messages, err := e.Tick()
	l.Keep(err)
	l.send(e, messages)
}

func (l *Link) send(from *end, messages [][]byte) {
	size := 1
	if l.Batches {
		size = max(1, len(messages))
	}
	for batch := range slices.Chunk(messages, size) {
		if from.dir == record.ToServer {
			l.tap(from.dir, batch)
		}
		from.flying.Push(batch, l.Conditions, l.Now)
	}
}

func (l *Link) deliver(from, to *end) {
	batch := from.flying.Pop()
	if !to.Ticking() {
		to.first = l.Now + to.FirstTick() // these messages may start it
	}
	if from.dir == record.ToClient {
		l.tap(from.dir, batch)
	}
	var answers [][]byte
	for _, data := range batch {
		more, err := to.Hear(data)
		l.Keep(err)
		answers = append(answers, more...)
	}
	l.send(to, answers)
}

func (l *Link) tap(dir record.Dir, batch [][]byte) {
	for _, data := range batch {
		l.Tap(dir, data)
	}
}

// Append records r for the connection, at the present time.
func (l *Link) Append(r record.Record) {
	if r.Time, r.Conn = l.Now, conn; l.err == nil {
		l.err = l.Sink.Append(r)
	}
}

// Keep notes a failure. The first one ends the scene.
func (l *Link) Keep(err error) { l.err = cmp.Or(l.err, err) }
