package follower

import (
	"math"
	"slices"

	"ticktap/model"
)

// Verdict is the result of a judgement.
type Verdict uint8

// The verdicts.
const (
	// Undecided means that there was too little motion.
	Undecided Verdict = iota
	Follows
	Strays
)

// Reading is what has been measured of a follower. The zero value knows nothing.
type Reading struct {
	formula formula
	found   bool
	pivot   float64
	// lag is in ticks and speed in blocks a tick.
	lag, speed float64
	snap       float64
	stops      int
	lastStop   int64
	overshoot  float64
}

// Stop is a stop of the leader.
type Stop struct {
	// Overshoot is how far the follower ran past it, and Speed the leader's travel in a tick before it.
	Overshoot, Speed float64
}

// Conditions are the circumstances of a judgement.
type Conditions struct {
	// Ping is the client's round trip in ticks.
	Ping model.Measure
	// Glide is the length of the entity's glide in ticks.
	Glide int
}

// Judge decides whether t has lately followed l, and if so brings r up to date.
// It also returns the worst stop that it hadn't seen before, which is zero if there was none.
func (r *Reading) Judge(t *Trace, l *Leader, c Conditions) (Verdict, Stop) {
	var buffer [window]target
	targets := t.recent(buffer[:0], l)
	moving := ticksInMotion(targets)
	needed := int64(leastMotion)
	if r.found {
		needed = leastMotionAgain
	}
	if !l.started || moving < needed {
		return Undecided, Stop{}
	}
	// If its start was missed, only the whole of a stop tells a pet from a follower.
	stood, first := l.last-l.moved, targets[0].frame
	justStopped := stood >= remotePace && stood < restAfter
	missedStart := l.at(first).known != l.at(first-remotePace).known
	if !r.found && justStopped && missedStart {
		return Undecided, Stop{}
	}
	ping := model.Measure{Value: min(max(c.Ping.Value, 0), maxDelay), Known: c.Ping.Known}
	if !l.Local {
		ping = model.Number(0) // both come down the same link
	}
	var known *formula
	if r.found {
		known = &r.formula
	}
	f, ok := fit(targets, l, known, ping)
	tooShortToAssume := f.assumed && moving < leastSteadyMotion
	switch {
	case !ok && !r.found && tooShortToAssume:
		return Undecided, Stop{}
	case !ok || f.offset.Len() > Reach:
		return Strays, Stop{}
	}

	p := pair{t, l, &f, int64(max(0, f.delay)) + int64(min(max(c.Glide, 0), restAfter)) + slowPace}
	if lag, speed, ok := p.lag(); ok {
		r.lag, r.speed = lag, speed
	} else if !r.found {
		return Undecided, Stop{}
	}
	r.formula, r.found, r.pivot, r.snap = f, true, l.at(l.last).pivot(f.frame), t.snap
	worst := r.countStops(p)
	l.keep()
	return Follows, worst
}

// Found reports whether any judgement has found a follower.
func (r *Reading) Found() bool { return r.found }

// Describe fills in the measurements of f, apart from the walk and its alternatives.
func (r *Reading) Describe(f *model.Follower) {
	for i, v := range r.formula.offset {
		f.Offset[i] = round(v)
	}
	f.Turns, f.Pivot, f.Assumed = r.formula.frame != world, round(r.pivot), r.formula.assumed
	f.Speed, f.LagTicks, f.LagBlocks = round(r.speed), round(r.lag), round(r.lag*r.speed)
	f.Lead, f.PingTicks = round(r.formula.lead), round(max(0, r.formula.delay))
	f.Predicts, f.GlideTicks = f.Lead > 0, round(f.LagTicks+f.Lead-f.PingTicks)
	f.Walk.Delay, f.Walk.Snap = f.PingTicks, r.snap
	if f.Stops = r.stops; r.stops > 0 {
		f.Overshoot = model.Number(round(r.overshoot))
	}
}

// round drops what is only the rounding of the wire, and the sign of a zero.
func round(v float64) float64 { return math.Round(v*1000)/1000 + 0 }

// pair compares a follower with its leader as both are drawn.
type pair struct {
	t *Trace
	l *Leader
	f *formula
	// settling is the ticks that the follower takes to answer a change of pace.
	settling int64
}

// place is where the follower belongs at the end of frame n.
func (p pair) place(n int64) vec {
	m := p.l.at(n)
	return m.drawn.Add(m.reach(p.f.frame, p.f.offset))
}

func (p pair) step(n int64) vec { return p.place(n).Sub(p.place(n - 1)) }

func (p pair) frames() (first, last int64) {
	return max(p.t.first, p.t.last-window+1, p.l.first+1), min(p.t.last, p.l.last)
}

// lag returns the ticks by which the follower trails while the leader keeps moving, and the leader's speed.
func (p pair) lag() (lag, speed float64, ok bool) {
	var lagBuffer, speedBuffer [window]float64
	lags, speeds := lagBuffer[:0], speedBuffer[:0]
	first, last := p.frames()
	run := int64(0)
	for n := first - p.settling; n <= last; n++ {
		step := p.step(n)
		if run++; step.LenSqr() < still*still {
			run = 0
		}
		if n >= first && run > p.settling {
			gap := p.place(n).Sub(step.Mul(0.5)).Sub(p.t.shownAt(n).mean)
			lags, speeds = append(lags, behind(gap, step)), append(speeds, step.Len())
		}
	}
	if len(lags) < slowPace {
		return 0, 0, false
	}
	speed = midmean(speeds)
	return midmean(lags) / speed, speed, true
}

// behind is how much of a gap lies back along the way of a leader that has just made step.
func behind(gap, step vec) float64 {
	// A lead overshoots every jump and landing, which is no lag. So height only counts where it is most of the travel.
	const leastLevel = 0.25
	scale := 1.0
	if level := (vec{step[0], 0, step[2]}); level.Len() >= leastLevel*step.Len() {
		gap[1], step, scale = 0, level, step.Len()/level.Len()
	}
	// Along a curve the gap is a chord, which a projection on the last step would shorten.
	return scale * math.Copysign(gap.Len(), gap.Dot(step))
}

// midmean is the mean of the middle half, which starts and hiccups don't reach. It sorts values.
func midmean(values []float64) float64 {
	slices.Sort(values)
	middle := values[len(values)/4 : len(values)-len(values)/4]
	sum := 0.0
	for _, v := range middle {
		sum += v
	}
	return sum / float64(len(middle))
}

func (r *Reading) countStops(p pair) (worst Stop) {
	first, last := p.frames()
	for n := max(first, r.lastStop+1); n+p.settling <= last; n++ {
		s, ok := p.stop(n)
		if !ok {
			continue
		}
		r.stops, r.lastStop, r.overshoot = r.stops+1, n, max(r.overshoot, s.Overshoot)
		if s.Overshoot >= worst.Overshoot {
			worst = s
		}
	}
	return worst
}

// stop measures the stop whose last step was in frame n, if there is one.
func (p pair) stop(n int64) (s Stop, ok bool) {
	way := p.step(n)
	if way.LenSqr() < still*still {
		return s, false
	}
	for i := int64(1); i <= p.settling; i++ {
		// After a turn back, a follower that trails would seem to be past the stop.
		before := p.step(n + 1 - i)
		if p.step(n+i).LenSqr() >= still*still || before.Dot(way) < 0 {
			return s, false
		}
		s.Speed = max(s.Speed, before.Len())
	}
	rest, way := p.place(n+p.settling), way.Mul(1/way.Len())
	for i := max(n-slowPace, p.t.first, p.t.last-window+1); i <= n+p.settling; i++ {
		s.Overshoot = max(s.Overshoot, round(p.t.shownAt(i).end.Sub(rest).Dot(way)))
	}
	return s, true
}
