package link

import (
	"math"
	"slices"
	"time"

	"ticktap/replay/record"
)

// Queue holds the messages under way in one direction of one connection. Like
// a [Schedule] it reads no clock, but it also lets a later message reveal that
// an earlier one was lost, which brings that one forward.
type Queue[T any] struct {
	schedule *Schedule
	flights  []flight[T]
	// lost are the messages that a later one may still bring forward.
	lost []*trip
	// last is when the latest message to leave the queue arrived.
	last time.Duration
}

// flight is a message, and when it would arrive with nothing ahead of it.
type flight[T any] struct {
	message T
	due     time.Duration
	// loss, if set, replaces due.
	loss *trip
}

// NewQueue returns the queue for a direction of the connection with the given number.
func NewQueue[T any](conn int, dir record.Dir) *Queue[T] {
	return &Queue[T]{schedule: NewSchedule(conn, dir)}
}

// Push sends a message. It may make Next earlier, but never earlier than sent.
func (q *Queue[T]) Push(message T, c Conditions, sent time.Duration) {
	q.add(message, q.send(c, sent))
}

// send decides the fate of the next message, which the caller may then add.
func (q *Queue[T]) send(c Conditions, sent time.Duration) flight[T] {
	t := q.schedule.trip(c, sent)
	if t.losses > 0 && !c.HarshLoss {
		lost := t // only a lost message allocates
		q.lost = slices.DeleteFunc(q.lost, func(l *trip) bool { return l.due() <= sent })
		q.lost = append(q.lost, &lost)
		return flight[T]{loss: &lost}
	}
	if t.losses == 0 {
		q.lost = slices.DeleteFunc(q.lost, func(l *trip) bool { return l.reveal(sent, c.Lag) })
	}
	return flight[T]{due: t.due()}
}

func (q *Queue[T]) add(message T, f flight[T]) {
	f.message = message
	q.flights = append(q.flights, f)
}

// Len returns how many messages are under way.
func (q *Queue[T]) Len() int { return len(q.flights) }

// Next returns when the first message arrives, or the largest time if there is none.
func (q *Queue[T]) Next() time.Duration {
	switch {
	case len(q.flights) == 0:
		return math.MaxInt64
	case q.flights[0].loss != nil:
		return max(q.last, q.flights[0].loss.due())
	}
	return max(q.last, q.flights[0].due)
}

// Pop removes the first message, which must exist.
func (q *Queue[T]) Pop() T {
	message := q.flights[0].message
	q.last = q.Next()
	q.flights[0] = flight[T]{}
	q.flights = q.flights[1:]
	return message
}
