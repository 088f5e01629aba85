package snapshot

import (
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
	for t := &w.ticker; t.running && t.next < min(now, t.until); t.next += w.duration(1) {
		w.moveTo(t.next)
		w.tick()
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

func (w *World) tick() {
	counters := &w.ledger.Counters
	render, limits := w.renderTick(w.now), w.limits()
	for _, e := range w.all {
		if e.framed && !w.tickChild(e) {
			counters.Unresolved++
			continue
		}
		if e.buffer.len() == 0 {
			continue
		}
		counters.Sampled++
		dry := render-e.buffer.newest().tick >= limits.extrapolate
		if e.speed > 0 {
			if e.moving++; render-e.buffer.newest().tick > limits.extrapolate {
				e.frozen++
			}
		}
		// Nearly always the render tick is well within the buffer, which takes no search to see.
		if !dry && e.buffer.len() > 1 && render >= e.buffer.at(0).tick {
			continue
		}
		r := w.read(e, render, limits)
		if r.state != model.Starved {
			continue
		}
		counters.Starved++
		// After a stall, a clump of snapshots overruns a buffer that is large enough otherwise.
		if !r.beyond && e.buffer.len() >= w.set.capacity && e.speed > 0 && render < r.from.tick && !w.drought.open {
			w.overrun(e, w.now, render)
		}
	}
}
