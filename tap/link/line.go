package link

import (
	"context"
	"sync"
	"time"

	"ticktap/replay/record"
)

const (
	// window bounds the bytes under way on a line. It is about the most that a
	// TCP socket has in flight, so it throttles no sooner than a real one.
	window = 4 << 20
	// messageCost is about what a message costs beside its data. Counting it
	// bounds a line of empty messages too.
	messageCost = 128
)

// Line delays the messages of one direction of a connection. A close is a
// message like any other, so it can't overtake the last words.
//
// One goroutine at a time may call its methods. It has a goroutine of its own
// only while messages are under way.
type Line[T any] struct {
	ctx     context.Context
	link    *Link
	start   time.Time
	deliver func(T) error
	keep    func(T) T
	carrier sync.WaitGroup
	// sooner tells the carrier that the first message has been brought forward.
	sooner chan struct{}

	mu   sync.Mutex
	room sync.Cond
	// queue includes the message that is being delivered.
	queue *Queue[parcel[T]]
	size  int
	err   error
}

type parcel[T any] struct {
	message T
	size    int
}

// NewLine returns a line that passes messages to deliver, in order and one at
// a time. keep copies a message that has to wait; it is nil if Push's caller
// doesn't reuse their memory. When deliver fails or ctx ends, the line breaks
// and drops what is under way.
func NewLine[T any](ctx context.Context, conn Conn, dir record.Dir, deliver func(T) error, keep func(T) T) *Line[T] {
	l := &Line[T]{
		ctx: ctx, link: conn.link, start: time.Now(),
		queue: NewQueue[parcel[T]](conn.number, dir), sooner: make(chan struct{}, 1), deliver: deliver, keep: keep,
	}
	l.room.L = &l.mu
	return l
}

// Push sends a message of size bytes. One that is due at once is delivered by
// the caller's goroutine. Push waits while the line is full, and returns what
// broke the line, if anything has.
func (l *Line[T]) Push(message T, size int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.size >= window {
		l.room.Wait()
	}
	if l.err != nil {
		return l.err
	}
	now := time.Since(l.start)
	idle, first := l.queue.Len() == 0, l.queue.Next()
	fate := l.queue.send(l.link.Conditions(), now)
	if idle && fate.loss == nil && fate.due <= now {
		l.err = l.deliver(message) // nobody else wants the lock of an idle line
		return l.err
	}
	if l.keep != nil {
		message = l.keep(message)
	}
	l.queue.add(parcel[T]{message, size + messageCost}, fate)
	l.size += size + messageCost
	if idle {
		l.carrier.Go(l.carry)
	} else if l.queue.Next() < first && len(l.sooner) == 0 {
		l.sooner <- struct{}{}
	}
	return nil
}

// Drain waits until nothing is under way, and returns what broke the line, if
// anything has. Call it last, so that no goroutine is left.
func (l *Line[T]) Drain() error {
	l.carrier.Wait()
	return l.err
}

// carry delivers until the queue is empty.
func (l *Line[T]) carry() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.queue.Len() > 0 {
		next, wait := l.queue.flights[0].message, l.queue.Next()-time.Since(l.start)
		l.mu.Unlock()
		due := l.await(wait)
		err := l.ctx.Err()
		if due && err == nil {
			err = l.deliver(next.message)
		}
		l.mu.Lock()
		if err != nil {
			l.queue.flights, l.size, l.err = nil, 0, err
		} else if due {
			l.size -= l.queue.Pop().size
		}
		l.room.Signal()
	}
}

// await reports whether the whole wait has passed.
func (l *Line[T]) await(wait time.Duration) bool {
	if wait <= 0 {
		return true
	}
	select {
	case <-time.After(wait):
		return true
	case <-l.sooner:
	case <-l.ctx.Done():
	}
	return false
}
