package vanilla

import (
	"slices"
	"time"
)

// wake makes sure that e and whatever it rides get ticked.
func (w *World) wake(e *entity) {
	if e = e.root(); !e.active {
		e.active = true
		w.active = append(w.active, e)
	}
}

// tick runs one client tick. Only entities with something to play are visited.
func (w *World) tick(at time.Duration, by beat) {
	c := &w.clock
	c.count, c.last, c.by = c.count+1, at, by
	frozen := c.frozen && c.steps == 0
	c.steps = max(0, c.steps-1)

	if !w.held || by != freeBeat {
		w.tickActive(frozen)
	}
	w.tickDisplays(frozen)
	w.tickCorrections()
	w.tickFollowers()
	w.tickStall()
	w.tickOverdue()
	w.tickWishes()
	w.tickDrops()
	w.tickSpots()
	w.tickBundle()
}

func (w *World) tickActive(frozen bool) {
	kept := w.active[:0]
	w.held = true
	for _, e := range w.active {
		switch {
		case e.gone || e.vehicle != nil:
			e.active = false
		case frozen && !carriesPlayer(e) || !w.loaded(e):
			e.active = hold(e)
		default:
			e.active, w.held = w.tickEntity(e), false
		}
		if e.active {
			kept = append(kept, e)
		}
	}
	clear(w.active[len(kept):])
	w.active = kept
}

// tickEntity ticks e and then its riders, and reports whether any needs another tick.
func (w *World) tickEntity(e *entity) bool {
	e.old = e.pose
	glided := e.gliding()
	switch {
	case e.steered:
		glided = w.takeReport(e)
	case e.queue != nil:
		e.pose = e.queue.tick(e.pose, float32(max(1, w.clock.rate/normalRate)))
		if glided {
			e.queue.emptied = w.clock.count
		}
	case e.cart != nil:
		e.pose = e.cart.tick(e.pose)
	case e.left == 1:
		if e.snapsAtTick {
			w.place(e, e.target)
		}
		e.pose, e.left, e.snapsAtTick = e.target, 0, false
	case e.left > 1:
		e.pose = e.pose.toward(e.target, 1/float64(e.left))
		e.left--
	}
	if v := e.vehicle; v != nil {
		e.pose.pos = v.pose.pos.Add(w.seat(v, e))
		if !e.placed {
			e.old, e.placed = e.pose, v.placed
		}
	}
	busy := glided || e.old.pos.Sub(e.pose.pos).LenSqr() > 0
	for _, rider := range e.riders {
		busy = w.tickEntity(rider) || busy
	}
	return busy
}

// hold keeps e and its riders still for a tick, and reports whether any has motion left.
func hold(e *entity) bool {
	e.old = e.pose
	busy := e.gliding()
	for _, rider := range e.riders {
		busy = hold(rider) || busy
	}
	return busy
}

func carriesPlayer(e *entity) bool {
	return e.isPlayer() || slices.ContainsFunc(e.riders, carriesPlayer)
}
