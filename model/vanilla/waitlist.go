package vanilla

import (
	"math"
	"slices"

	"ticktap/model/internal/slot"
	"ticktap/model/vanilla/internal/client"
)

// endOfTime is a tick by which everything is due.
const endOfTime = math.MaxInt64

// waitlist holds suspicions about entities until a later tick, because a packet may yet explain them.
type waitlist[T any] struct{ items []waiting[T] }

type waiting[T any] struct {
	entity slot.Key
	due    int64
	value  T
}

// add takes a suspicion that is due no earlier than those before it.
func (l *waitlist[T]) add(e *client.Entity, due int64, value T) {
	l.items = append(l.items, waiting[T]{e.Slot, due, value})
}

// settle removes those that are due by a tick, and judges them if their entity is still there.
func (l *waitlist[T]) settle(w *env, tick int64, judge func(*env, *client.Entity, T)) {
	if len(l.items) > 0 { // kept apart, so that the usual case needs no call
		l.settleDue(w, tick, judge)
	}
}

func (l *waitlist[T]) settleDue(w *env, tick int64, judge func(*env, *client.Entity, T)) {
	n := 0
	for ; n < len(l.items) && l.items[n].due <= tick; n++ {
		if e := w.BySlot(l.items[n].entity); e != nil {
			judge(w, e, l.items[n].value)
		}
	}
	if n > 0 {
		l.items = slices.Delete(l.items, 0, n)
	}
}

func (l *waitlist[T]) clear() { l.items = nil }

func (l waitlist[T]) clone() waitlist[T] { return waitlist[T]{slices.Clone(l.items)} }
