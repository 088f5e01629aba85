package debugger

import (
	"time"

	"ticktap/model"
)

// hindsight is the ledger from when a fault became certain. A sighting is dated to its
// cause but counted then, so this lets the debugger show the one moment and count to the other.
type hindsight struct {
	ledger                   *model.Ledger
	sighting, conn, revision int
	from, until              time.Duration
}

// covers reports whether the position is still between the fault and its being certain.
func (h *hindsight) covers(d *Debugger) bool {
	if h == nil {
		return false
	}
	sameAnalysis, now := h.conn == d.ConnID() && h.revision == d.revision, d.session.Now()
	return sameAnalysis && now >= h.from && now < h.until
}

// countSighting makes the counters and findings include a sighting that is dated to the position.
func (d *Debugger) countSighting(number int) {
	if number == 0 {
		return
	}
	id, at := d.ConnID(), d.player.At()
	later, err := d.timeline.ForkAfterSighting(id, number, at)
	// What can't be read has been reported by the head, which came this way first.
	if c := later.Result(id); err == nil && c != nil && later.Now() > at {
		d.hindsight = &hindsight{c.Ledger, number, id, d.revision, at, later.Now()}
	}
}
