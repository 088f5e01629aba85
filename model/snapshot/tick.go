package snapshot

import (
	"math"
	"time"

	"ticktap/model"
)

// quietLimit ends counting after so long without a snapshot, so that a hole in a file costs no time.
const quietLimit = 30 * time.Second

// ticker is the client's tick, at which the counters of entity ticks are taken.
type ticker struct {
	running     bool
	next, until time.Duration
}

// heard notes a snapshot.
func (t *ticker) heard(at time.Duration) {
	if !t.running || t.next < at {
		t.running, t.next = true, at
	}
	t.until = at + quietLimit
}

// Advance implements [model.World]. A tick at exactly now is left until the packets of that moment are in.
func (w *World) Advance(now time.Duration) {
	t, end, length := &w.ticker, min(now, w.ticker.until), w.duration(1)
	for settled := false; t.running && t.next < end; t.next += length {
		times := 1
		if settled { // the last tick of a silence stands for all that are left
			times += int((end - 1 - t.next) / length)
			t.next += time.Duration(times-1) * length
		}
		w.moveTo(t.next)
		settled = w.tick(times)
	}
	w.moveTo(now)
	w.owner.Advance(w.now, w.self, w.ledger)
}

func (w *World) moveTo(now time.Duration) {
	if now > w.now {
		w.now = now
		w.frame++
	}
}

// tick counts the present tick so many times. It reports whether all are alike from here to the next message.
func (w *World) tick(times int) (settled bool) {
	counters, settled := &w.ledger.Counters, true
	render, limits := w.renderTick(w.now), w.limits()
	for _, e := range w.all {
		// past is how far the render tick is beyond all that the buffer can give.
		past := math.Inf(1)
		if e.buffer.len() > 0 {
			past = render - e.buffer.newest().tick - limits.extrapolate
		}
		settled = settled && past > 0
		if e.framed && !w.tickChild(e) {
			counters.Unresolved += times
			settled = settled && e.reported
			continue
		}
		if e.buffer.len() == 0 {
			continue
		}
		counters.Sampled += times
		if e.speed > 0 {
			if e.moving += times; past > 0 {
				e.frozen += times
			}
		}
		// Nearly always the render tick is well within the buffer, which takes no search to see.
		if past < 0 && e.buffer.len() > 1 && render >= e.buffer.at(0).tick {
			continue
		}
		r := w.read(e, render, limits)
		if r.state != model.Starved {
			continue
		}
		counters.Starved += times
		// After a stall, a clump of snapshots overruns a buffer that is large enough otherwise.
		if !r.beyond && e.buffer.len() >= w.set.capacity && e.speed > 0 && render < r.from.tick && !w.drought.open {
			w.overrun(e, w.now, render)
		}
	}
	return settled
}
