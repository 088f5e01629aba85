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
	ctx      context.Context
	link     *Link
	start    time.Time
	schedule *Schedule
	deliver  func(T) error
	keep     func(T) T
	carrier  sync.WaitGroup

	mu   sync.Mutex
	room sync.Cond
	// queue includes the message that is being delivered.
	queue []parcel[T]
	size  int
	err   error
}

type parcel[T any] struct {
	message T
	due     time.Duration
	size    int
}

// NewLine returns a line that passes messages to deliver, in order and one at
// a time. keep copies a message that has to wait; it is nil if Push's caller
// doesn't reuse their memory. When deliver fails or ctx ends, the line breaks
// and drops what is under way.
func NewLine[T any](ctx context.Context, conn Conn, dir record.Dir, deliver func(T) error, keep func(T) T) *Line[T] {
	l := &Line[T]{
		ctx: ctx, link: conn.link, start: time.Now(),
		schedule: NewSchedule(conn.number, dir), deliver: deliver, keep: keep,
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
	due := l.schedule.Due(l.link.Conditions(), now)
	idle := len(l.queue) == 0
	if idle && due <= now {
		l.err = l.deliver(message) // nobody else wants the lock of an idle line
		return l.err
	}
	if l.keep != nil {
		message = l.keep(message)
	}
	l.queue = append(l.queue, parcel[T]{message, due, size + messageCost})
	l.size += size + messageCost
	if idle {
		l.carrier.Go(l.carry)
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
	for len(l.queue) > 0 {
		next := l.queue[0]
		l.mu.Unlock()
		err := l.await(next.due)
		if err == nil {
			err = l.deliver(next.message)
		}
		l.mu.Lock()
		l.queue[0] = parcel[T]{}
		l.queue, l.size = l.queue[1:], l.size-next.size
		if err != nil {
			l.queue, l.size, l.err = nil, 0, err
		}
		l.room.Signal()
	}
}

func (l *Line[T]) await(due time.Duration) error {
	if wait := due - time.Since(l.start); wait > 0 {
		select {
		case <-time.After(wait):
		case <-l.ctx.Done():
		}
	}
	return l.ctx.Err()
}
