package snapshot

import "time"

// relay follows the arrivals of one entity in a sparse stream. There a silence may be a
// rest or a stalled server, so only one that ends in a clump is known for a stall.
type relay struct {
	at     time.Duration
	packet int
	// pace is the usual seconds between its messages, and steady how many in a row have kept it.
	pace   float64
	steady int
	// silence is the last one that ran the buffer dry. missed is the messages that were due in it and have yet to come.
	silence drought
	missed  float64
}

// watchRelay looks at an entity just before its message refills its buffer.
func (w *World) watchRelay(a *arrival, e *entity) {
	if !w.usesBuffer(e) {
		return
	}
	if e.relay == nil {
		e.relay = &relay{at: a.At}
	}
	r := e.relay
	gap, before := (a.At - r.at).Seconds(), r.packet
	r.at, r.packet = a.At, a.Number
	switch {
	case e.buffer.len() == 0:
	case gap < r.pace/4 && gap > clumpGap && !r.silence.open: // it has set off, or sped up
		r.pace, r.steady = gap, 0
	case gap < r.pace/4:
		if r.missed--; r.silence.open && r.missed <= r.silence.late/r.pace/2 {
			r.silence.open = false
			w.drought, w.drought.entities = r.silence, []string{e.id}
			w.reportDrought(byNetwork)
		}
	case gap > 2*r.pace && r.steady >= witnesses:
		dry, limit := w.renderTick(a.At)-e.buffer.newest().tick, w.limits().extrapolate
		r.missed, r.steady = gap/r.pace-1, witnesses-1 // a second such gap is a new pace
		r.silence = drought{
			open: dry > limit+unseen*w.rate && e.motion.at == a.stamp, at: a.At - w.duration(dry-limit), packets: [3]int{before, a.Number},
			gap: beat{arrivalGap: gap}, usual: r.pace, dry: dry, delay: w.delayTicks(), late: gap - r.pace,
		}
	case gap > 2*r.pace:
		r.pace, r.steady = gap, 0
	default:
		r.pace, r.steady, r.silence.open = r.pace+(gap-r.pace)/4, r.steady+1, false
	}
}
