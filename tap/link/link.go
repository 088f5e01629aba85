// Package link simulates a bad network under a TCP connection. TCP loses and
// reorders nothing, so a lost packet is a stall that holds up what follows.
//
// A [Queue] is the arithmetic, for any clock. A [Line] applies it in real time.
package link

import (
	"cmp"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"ticktap/replay/record"
)

// Conditions describe a link. The zero value is a perfect one.
type Conditions struct {
	// Lag is the round trip. Each direction takes half.
	Lag time.Duration
	// Jitter is the most by which a message is early or late.
	Jitter time.Duration
	// Loss is the chance, from 0 to 1, that a message has to be sent again.
	Loss float64
	// Seed chooses the messages that suffer.
	Seed uint64
	// HarshLoss makes every lost message wait for the sender's timeout, even with more data behind it.
	HarshLoss bool
}

// Perfect reports whether the conditions delay nothing.
func (c Conditions) Perfect() bool { return c.Lag == 0 && c.Jitter == 0 && c.Loss == 0 }

// settings returns the conditions as a recording notes them.
func (c Conditions) settings() []record.KeyValue {
	return []record.KeyValue{
		{Key: "lag", Value: c.Lag.String()},
		{Key: "jitter", Value: c.Jitter.String()},
		// 32 bits keep 0.07 from being 7.000000000000001%.
		{Key: "loss", Value: strconv.FormatFloat(c.Loss*100, 'f', -1, 32) + "%"},
		{Key: "seed", Value: strconv.FormatUint(c.Seed, 10)},
		{Key: "harsh_loss", Value: strconv.FormatBool(c.HarshLoss)},
	}
}

// Link is the network that the connections of a tap share. It is safe for
// concurrent use. A nil Link is perfect, and can't be changed.
type Link struct {
	conditions atomic.Pointer[Conditions]
	conns      atomic.Int64

	// mu keeps notes in the order of the changes.
	mu    sync.Mutex
	note  func(key, value string)
	noted map[string]string
}

// New returns a link that starts with c.
func New(c Conditions) *Link {
	l := &Link{noted: make(map[string]string)}
	l.conditions.Store(&c)
	return l
}

// Conditions returns the conditions of the moment.
func (l *Link) Conditions() Conditions {
	if l == nil {
		return Conditions{}
	}
	return *l.conditions.Load()
}

// Set changes the conditions. Messages under way keep their times.
func (l *Link) Set(c Conditions) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conditions.Store(&c)
	l.noteChanges()
}

// NoteTo passes each setting to note, and then each change. A link that has
// always been perfect notes nothing.
func (l *Link) NoteTo(note func(key, value string)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.note = note
	clear(l.noted)
	l.noteChanges()
}

func (l *Link) noteChanges() {
	c := l.Conditions()
	if l.note == nil || c.Perfect() && len(l.noted) == 0 {
		return
	}
	for _, s := range c.settings() {
		// A switch that has always been off is not worth a note.
		if cmp.Or(l.noted[s.Key], "false") != s.Value {
			l.noted[s.Key] = s.Value
			l.note(s.Key, s.Value)
		}
	}
}

// Conn is one connection over a link. The zero value is a perfect one.
type Conn struct {
	link   *Link
	number int
}

// Connect starts a connection. They are numbered from 1, and each number has
// its own luck.
func (l *Link) Connect() Conn {
	if l == nil {
		return Conn{}
	}
	return Conn{l, int(l.conns.Add(1))}
}

// Lag returns the simulated round trip of the moment.
func (c Conn) Lag() time.Duration { return c.link.Conditions().Lag }

// Ping returns the client's round trip, given that of the socket to the server.
func (l *Link) Ping(upstream time.Duration) time.Duration { return l.Conditions().Lag + upstream }
