package snapshot

import (
	"math"
	"slices"
	"time"

	"ticktap/model/event"
)

const (
	// leap is how far, in seconds, stamps must part from arrivals to be a new
	// clock, as after a restart of the server, and not a stall.
	leap = 30
	// maxStale is the run of old stamps that is taken for a new clock too.
	maxStale = 10
	// clumpGap, in seconds, is closer than any game sends its snapshots.
	clumpGap = 0.003
)

// stream follows the stamps of snapshots. Its times are seconds of server time from the first stamp.
type stream struct {
	// count numbers the distinct stamps.
	count   int
	unit    event.StampUnit
	origin  float64
	stamp   float64
	arrival time.Duration
	packet  int
	// tick is the place of the last snapshot in the buffers.
	tick  float64
	stale int
	gaps  recent
	// bursts are how many unstamped messages came at once lately, and burst how many have so far.
	bursts recent
	burst  float64
}

// recent holds the last few gaps between stamps.
type recent struct {
	values [9]float64
	count  int
}

func (r *recent) add(v float64) {
	r.values[r.count%len(r.values)] = v
	r.count++
}

// median is the usual gap, or 0 before there is any.
func (r *recent) median() float64 {
	sorted := r.values
	n := min(r.count, len(sorted))
	slices.Sort(sorted[:n])
	return sorted[max(0, n-1)/2]
}

// beat is a snapshot's place in time.
type beat struct {
	// stamp is the server time, and tick the place in the buffers.
	stamp, tick float64
	// stampGap and arrivalGap are the seconds since the snapshot before.
	stampGap, arrivalGap float64
	// first starts a clock; repeat shares the stamp before; stale is older than it.
	first, repeat, stale bool
}

// place finds where a snapshot falls, and starts a new clock if it fits nowhere.
func (w *World) place(p *event.Packet, s *event.Snapshot) beat {
	st := &w.stream
	b := beat{stamp: p.At.Seconds(), arrivalGap: (p.At - st.arrival).Seconds(), first: st.count == 0}
	switch {
	case b.first:
		st.unit, st.origin = s.Unit, s.Stamp
		if s.Unit != event.Unstamped {
			b.stamp = 0
		}
	case s.Unit != st.unit && st.unit == event.Unstamped:
		w.restart()
		return w.place(p, s)
	case s.Unit != st.unit:
		b.stamp = st.stamp // a message without a stamp adds to the one before
	case s.Unit == event.Ticks:
		b.stamp = (s.Stamp - st.origin) / w.rate
	case s.Unit == event.Millis:
		b.stamp = (s.Stamp - st.origin) / 1000
	}
	b.stampGap = b.stamp - st.stamp
	b.repeat, b.stale = !b.first && b.stampGap == 0, !b.first && b.stampGap < 0
	if !b.first && (b.stampGap-b.arrivalGap > leap || b.stampGap < -leap || b.stale && st.stale >= maxStale) {
		w.restart()
		return w.place(p, s)
	}
	b.tick = tidy(b.stamp * w.rate)
	if w.set.clock == clockArrival {
		b.tick = tidy(p.At.Seconds() * w.rate)
	}
	return b
}

// follow moves the stream and the client's clock on to b.
func (w *World) follow(p *event.Packet, b beat) {
	st := &w.stream
	// Without stamps, the gaps within a clump say nothing of the server's pace.
	if !b.first && (st.unit != event.Unstamped || b.stampGap > clumpGap) {
		st.gaps.add(b.stampGap)
	}
	st.count, st.stamp, st.tick, st.arrival, st.packet, st.stale = st.count+1, b.stamp, b.tick, p.At, p.Number, 0
	w.clock.observe(w.set.clock, p.At, b.stamp)
}

// countBurst learns how many messages an unstamped stream sends in one tick.
func (st *stream) countBurst(b beat) {
	if st.unit != event.Unstamped {
		return
	}
	if b.arrivalGap > clumpGap && st.burst > 0 {
		st.bursts.add(st.burst)
		st.burst = 0
	}
	st.burst++
}

// perBurst is how many messages usually come at once.
func (st *stream) perBurst() float64 { return max(1, st.bursts.median()) }

// tickLength is the tick of predictions: the stated one, or else the usual gap between snapshots.
func (w *World) tickLength() time.Duration {
	if usual := w.stream.gaps.median(); !w.rateStated && w.stream.unit != event.Ticks && usual > 0 {
		return max(time.Millisecond, time.Duration(math.Round(usual*float64(time.Second))))
	}
	return w.duration(1)
}
