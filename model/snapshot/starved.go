package snapshot

import (
	"fmt"
	"math"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

const (
	// unseen is a freeze too short to show in a frame, in seconds.
	unseen = 0.008
	// stretched is how much longer than usual a gap must be to stand out.
	stretched = 1.5
	// witnesses is how many snapshots at the usual pace show that a late one will not be made up for.
	witnesses = 5
	// restShare is the share of its speed under which something has rested in a gap, and not travelled through it.
	restShare = 0.4
	// lull is a silence, in seconds, that shows a server to send only when something changes.
	lull = 1
)

// drought is a spell in which the buffers ran dry. It is judged once the
// snapshots after it have shown whether they were held up on the way.
type drought struct {
	open    bool
	at      time.Duration
	packets [3]int
	gap     beat
	// usual is the normal gap between snapshots, in seconds.
	usual float64
	// dry is the furthest that the client drew past its newest sample, and delay the delay then, in ticks.
	dry, delay float64
	// entities moved before and after; travelled is true if one kept moving throughout.
	entities  []string
	travelled bool
	// late is how far behind its time the snapshot came, and regained how much of that the next ones made up.
	late, regained float64
	seen           int

	// blame is that of the last spell while the buffers have stayed dry since.
	blame string
	// lulls is true once the stream has shown that it falls silent when nothing moves.
	lulls bool
}

// watchDrought looks at the buffers just before a snapshot refills them.
func (w *World) watchDrought(a *arrival) {
	d := &w.drought
	if a.first || w.set.smoothing != buffered || w.habits.Sparse {
		return
	}
	a.render = w.renderTick(a.At)
	a.dry = a.render - w.stream.tick
	dry := a.dry > w.limits().extrapolate+unseen*w.rate
	if d.open {
		expected := w.expectedGap(a.beat, d.usual)
		d.regained += expected - a.arrivalGap
		// A clump is waited out, however long it is.
		if a.arrivalGap >= expected/2 {
			d.seen++
		}
		if dry {
			d.dry = max(d.dry, a.dry+w.delayTicks()-d.delay)
		}
		if d.seen >= witnesses || d.regained >= d.late/2 && !dry || dry && a.arrivalGap > stretched*d.usual {
			w.settleDrought()
		}
	}
	switch {
	case !dry:
		d.blame = ""
	case !d.open && w.stream.gaps.count > 0:
		usual := w.stream.gaps.median()
		*d = drought{
			open: true, at: a.At - w.duration(a.dry-w.limits().extrapolate), packets: [3]int{w.stream.packet, a.Number},
			gap: a.beat, usual: usual, dry: a.dry, delay: w.delayTicks(), late: a.arrivalGap - w.expectedGap(a.beat, usual),
			entities: d.entities[:0], blame: d.blame, lulls: d.lulls,
		}
	}
}

// expectedGap is how long after the last snapshot this one would have come on a perfect link.
func (w *World) expectedGap(b beat, usual float64) float64 {
	if w.stream.unit == event.Unstamped {
		return usual
	}
	return b.stampGap
}

// noteDry notes an entity that has moved on by distance in the snapshot that ended a drought.
func (w *World) noteDry(a *arrival, e *entity, distance float64) {
	d := &w.drought
	if !d.open || d.packets[1] != a.Number || e.speed == 0 || distance == 0 || !w.usesBuffer(e) {
		return
	}
	d.entities = append(d.entities, e.id)
	// Something that stood still for most of the gap covers about one usual step.
	d.travelled = d.travelled || distance > e.speed*max(stretched*d.usual, restShare*a.stampGap)
}

// culprit names who is to blame for the drought, or nobody if the stream was only quiet.
func (w *World) culprit() string {
	d := &w.drought
	long := d.gap.arrivalGap > stretched*d.usual
	stampsLong := d.gap.stampGap > stretched*d.usual
	clumped := d.late > 0 && d.regained >= d.late/2
	mostlyLate := d.late > d.gap.stampGap-d.usual || w.stream.unit == event.Unstamped
	switch {
	case !long && d.blame != "":
		return d.blame
	case clumped && mostlyLate && (long || w.duration(d.dry-w.limits().extrapolate).Seconds() <= d.late+unseen):
		return "network"
	case !long && !stampsLong:
		return "setting"
	case !stampsLong || d.travelled:
		return "server"
	case w.stream.unit != event.Millis || d.lulls || w.habits.Quiet || d.gap.stampGap >= lull:
		// The server ticked on, or can't be shown not to have: there was nothing to send.
		d.lulls = true
		return ""
	}
	return "server"
}

func (w *World) settleDrought() {
	d := &w.drought
	if !d.open {
		return
	}
	d.open = false
	if len(d.entities) == 0 {
		d.lulls = d.lulls || d.gap.stampGap >= lull
		return
	}
	if d.blame = w.culprit(); d.blame == "" {
		return
	}
	frozen := w.duration(d.dry - w.limits().extrapolate)
	if w.habits.Quiet {
		w.ledger.Counters.Starved += len(d.entities) * int(math.Ceil(frozen.Seconds()*w.rate))
	}
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.Starved, Group: d.blame, Entity: d.entities[0], Others: d.entities[1:],
		At: d.at, Size: d.dry + d.delay, Packets: d.packets,
	})
	if f == nil {
		return
	}
	enough := math.Ceil(w.duration(d.dry+d.delay).Seconds() * 1000)
	cause, fix := d.explain(w.duration(d.delay))
	f.Blame = d.blame
	f.Message = fmt.Sprintf("motion froze for %d ms: %s. A delay of %.0f ms would have sufficed", frozen.Milliseconds(), cause, enough)
	f.Fix = fmt.Sprintf("%s Try it with --set delay=%.0fms.", fix, enough)
	f.Numbers = []model.Figure{
		{Name: "frozen_ms", Value: float64(frozen.Milliseconds())}, {Name: "sufficient_delay_ms", Value: enough},
		{Name: "arrival_gap_ms", Value: d.gap.arrivalGap * 1000}, {Name: "usual_gap_ms", Value: d.usual * 1000},
	}
}

func (d *drought) explain(delay time.Duration) (cause, fix string) {
	gap, usual := d.gap.arrivalGap*1000, d.usual*1000
	switch d.blame {
	case "network":
		return fmt.Sprintf("the network held snapshots up, so that one came %.0f ms late and the next ones in a clump", d.late*1000),
			"Draw further behind on this link, or extrapolate for longer."
	case "server":
		return fmt.Sprintf("the server took %.0f ms between two snapshots instead of %.0f, and never made it up", gap, usual),
			"Find what stalls the server's tick or its sending. A longer delay only hides it."
	}
	return fmt.Sprintf("the delay setting of %d ms is too short for snapshots that come every %.0f ms", delay.Milliseconds(), usual),
		"Make the delay at least two snapshot intervals."
}

// overrun notes a moving entity whose buffer is too small to reach back to the render tick.
func (w *World) overrun(e *entity, at time.Duration, render float64) {
	behind := e.buffer.newest().tick - render
	needed := math.Ceil(behind/(e.buffer.newest().tick-e.buffer.at(0).tick)*float64(e.buffer.len()-1)) + 1
	f := w.ledger.Raise(model.Sighting{Rule: rule.Starved, Group: "capacity", Entity: e.id, At: at, Size: needed, Packets: [3]int{w.stream.packet}})
	if f != nil {
		f.Blame = "setting"
		f.Message = fmt.Sprintf("the capacity setting of %d samples doesn't reach back the %d ms that the client draws behind the newest",
			w.set.capacity, w.duration(behind).Milliseconds())
		f.Fix = fmt.Sprintf("Keep %.0f samples or more, or shorten the delay.", needed)
		f.Numbers = []model.Figure{{Name: "sufficient_capacity", Value: needed}}
	}
}
