package snapshot

import (
	"time"

	"ticktap/model/event"
)

const (
	// unseen is a freeze too short to show in a frame, in seconds.
	unseen = 0.008
	// stretched is how much longer than usual a gap must be to stand out.
	stretched = 1.5
	// witnesses is how many snapshots at the usual pace show that a late one will not be made up for.
	witnesses = 5
	// patience is how long stalls that follow each other are judged as one.
	patience = 3 * time.Second
	// restShare is the share of its speed under which something has rested in a gap, and not travelled through it.
	restShare = 0.4
	// standstill is how many usual gaps make one that is no mere hiccup of a timer.
	standstill = 3
	// lull is a silence, in seconds, that shows a server to send only when something changes.
	lull = 1
	// longestStride is the most seconds between two updates of one motion, unless all snapshots are further apart.
	longestStride = 0.5
)

// verdict is the cause of a drought. It is empty for a stream that was only quiet.
type verdict string

const (
	byServer  verdict = "server"
	byNetwork verdict = "network"
	bySetting verdict = "setting"
	// doubtful is a frozen server or a rest, which look the same.
	doubtful verdict = "server or rest"
	// untold is a late snapshot with none after it to show who held it up.
	untold verdict = "server or network"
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
	// behind is how far the stream is behind its time before the spell, and late the most that it was.
	behind, late float64
	seen         int
	// moving and frozen count the entity ticks that were a rest, unless there is a culprit.
	moving, frozen int

	manner
}

// manner is what earlier snapshots have shown.
type manner struct {
	// last is the verdict on the last stall, while the client has not got over it.
	last verdict
	// lossy is true once the network has been to blame for one.
	lossy bool
	// lulls is true once the stream has fallen silent when nothing moved, omits once it
	// has left out an entity, and restates once it has said something without a change.
	lulls, omits, restates bool
}

// motion is an entity's last change of pose. Its times are the server's, in seconds.
type motion struct {
	// stride is the time since the change before. change and speed are in units or radians.
	at, stride, change, speed float64
	// noted is the packet of the last drought that lists the entity, and owed the way that it would have gone in that.
	noted int
	owed  float64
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
	if d.open && w.witness(a, dry) {
		w.settleDrought()
	}
	usual := w.stream.gaps.median()
	switch {
	case !dry && !d.open && w.lateness(a) <= usual:
		d.last = ""
	case dry && !d.open && w.stream.gaps.count > 0:
		late := a.arrivalGap - w.expectedGap(a.beat, usual)
		*d = drought{
			open: true, at: a.At - w.duration(a.dry-w.limits().extrapolate), packets: [3]int{w.stream.packet, a.Number},
			gap: a.beat, usual: usual, dry: a.dry, delay: w.delayTicks(), behind: late, late: late,
			entities: d.entities[:0], manner: d.manner,
		}
	}
}

// witness takes a snapshot that follows a drought, and reports whether the drought can now be judged.
func (w *World) witness(a *arrival, dry bool) bool {
	d := &w.drought
	expected := w.expectedGap(a.beat, d.usual)
	if dry && a.arrivalGap > stretched*d.usual {
		// A lossy link stalls again before it has caught up, and only what follows the last stall tells.
		// Without stamps, though, the next silence may be a rest.
		if w.stream.unit == event.Unstamped || d.late < d.usual/2 || a.arrivalGap-expected < d.usual/2 || a.At-d.at > patience {
			return true
		}
		d.seen = 0
	}
	d.behind += a.arrivalGap - expected
	d.late = max(d.late, d.behind)
	// A clump is waited out, however long it is.
	if a.arrivalGap >= expected/2 {
		d.seen++
	}
	if dry {
		d.dry = max(d.dry, a.dry+w.delayTicks()-d.delay)
	}
	return d.seen >= witnesses || d.behind <= d.late/2 && !dry
}

// lateness is how many seconds after its time by the client's clock a snapshot has come.
func (w *World) lateness(a *arrival) float64 {
	if w.set.clock == clockArrival {
		return 0
	}
	return a.At.Seconds() - a.stamp - w.clock.offset
}

// expectedGap is how long after the last snapshot this one would have come on a perfect link.
func (w *World) expectedGap(b beat, usual float64) float64 {
	if w.stream.unit == event.Unstamped {
		return usual / w.stream.perBurst()
	}
	return b.stampGap
}

// noteChange takes how far an update has moved or turned an entity.
func (w *World) noteChange(a *arrival, e *entity, change float64) {
	d, m := &w.drought, &e.motion
	if change == 0 {
		d.restates = true
		return
	}
	since := a.stamp - m.at
	switch {
	case !d.open || m.speed == 0 || !w.usesBuffer(e):
	case m.noted == d.packets[1]:
		// A server that steps by the clock may only make up the way in its next tick.
		d.travelled = d.travelled || change > max(restShare*m.owed, 3*m.change) && change < 2*m.owed
	default:
		stride := d.usual
		if m.stride <= longestStride {
			stride = max(stride, m.stride)
		}
		// It was in motion if its next change was not yet due when the silence began, and is no later than due after it.
		if idle := d.gap.stamp - d.gap.stampGap - m.at; idle < stride-d.usual/2 && idle > -d.usual/2 && a.stamp-d.gap.stamp < stride-d.usual/2 {
			d.entities, m.noted, m.owed = append(d.entities, e.id), d.packets[1], m.speed*since
			// Something that stood still for most of the gap covers about one usual step.
			d.travelled = d.travelled || change > m.speed*max(stretched*stride, restShare*since)
		}
	}
	if since > 0 {
		m.at, m.stride, m.change, m.speed = a.stamp, since, change, change/since
		if since > longestStride && e.speed > 0 { // it has just set off
			m.speed = e.speed
		}
	}
}

// judge names the cause of a drought in which something moved. A long one began with a gap in the arrivals.
func (w *World) judge(long bool) verdict {
	d := &w.drought
	stampsLong := d.gap.stampGap > stretched*d.usual
	clumped := d.late > 0 && d.behind <= d.late/2
	unstamped, cutShort := w.stream.unit == event.Unstamped, d.seen < witnesses
	switch {
	case clumped && (d.late > d.gap.stampGap-d.usual || unstamped) && (long || w.duration(d.dry-w.limits().extrapolate).Seconds() <= d.late+unseen):
		return byNetwork
	case !long && !stampsLong:
		return bySetting
	case cutShort && (!stampsLong || unstamped) && (d.behind < d.late-d.usual/2 || d.lossy && !stampsLong):
		return byNetwork // the evidence ends in a clump, or the link has done this before
	case !stampsLong && d.seen == 0:
		return untold
	case !stampsLong || d.travelled:
		return byServer
	case unstamped && (cutShort || d.gap.stampGap < standstill*d.usual):
		return ""
	}
	return w.judgeStandstill()
}

// judgeStandstill tells a frozen server from a rest, across a gap in which nothing travelled.
func (w *World) judgeStandstill() verdict {
	d := &w.drought
	alone, stamped := len(d.entities) == 1, w.stream.unit == event.Millis && !w.habits.Quiet
	switch {
	case w.stream.unit == event.Ticks || d.lulls || d.gap.stampGap >= lull || alone && (w.habits.Quiet || !d.restates && (d.omits || !stamped)):
		// The server ticked on, or can't be shown not to have: there was nothing to send.
		d.lulls = true
		return ""
	case alone && (!stamped || !d.restates):
		return doubtful
	}
	return byServer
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
	// After a stall that is never made up, the buffers stay low until the client's clock has followed.
	long := d.gap.arrivalGap > stretched*d.usual
	if !long && d.last != "" {
		w.prolong(d.last)
		return
	}
	v := w.judge(long)
	if long {
		d.last, d.lossy = v, d.lossy || v == byNetwork
	}
	if v != "" {
		w.reportDrought(v)
	}
}
