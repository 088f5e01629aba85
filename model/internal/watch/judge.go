package watch

import (
	"math"
	"time"

	"ticktap/model/rule"
)

const (
	// A freeze lasts leastFreezeTicks and leastFreeze or more.
	leastFreezeTicks, leastFreeze = 3, 100 * time.Millisecond
	// A stop that is never made up may be meant. Up to hiccup nobody would mean it, and past longestPause somebody did.
	hiccup, longestPause = 300 * time.Millisecond, time.Second
	// abruptShare is the least share of the usual speed before a stop that is in mid-motion, and not the end of slowing down.
	abruptShare = 0.45
	// sameWay is the least cosine between the motion before and after, if it goes on as it was.
	sameWay = 0.7
	// leastDetour is how many ticks of travel it must be off its course. Jitter alone gives up to 2.
	leastDetour = 2.5
	// A jump at under plainRatio times the usual speed can come from a bad link alone.
	plainRatio = 3.5
	// In an unknown game, an entity may dash at up to dashRatio times its usual speed.
	dashRatio = 8
	// A stop of under one part in shortOfSpan of a long glide is the server's unsteady clock.
	shortOfSpan = 4
	// exactRejoin is the share of a detour that is left when the motion goes on as if nothing had happened.
	exactRejoin = 0.1
	// unseenTurn is how much the cosine of its turn may fall in each tick of a stop.
	unseenTurn = 0.04
	// evenWobble is the most wobble of an even motion.
	evenWobble = 0.1
	// leastSpin is the ticks that a turn must have lasted to be a spin, and not a swing.
	leastSpin = 16
	// speedDoubt is the share by which the usual speed may be wrong.
	speedDoubt = 0.05
)

// outcome is a disturbance that has ended, beside the steady motion that it interrupted.
type outcome struct {
	*disturbance
	mover *Mover
	speed float64
	// span is the ticks that the client takes to play an update.
	span int
	// heading is the cosine between the motion before and after.
	heading float64
	// even is true if the motion before was so steady that a small fault shows in it.
	even bool
}

// judge names the disturbance that has just ended, if a player would have seen it.
func (w *Watcher) judge(s *Sample, m *Mover, t *track, l *line, of aspect) {
	o := outcome{&l.disturbance, m, l.speed, max(1, s.Span), dot(&l.before, &l.step) / l.size, l.wobble <= evenWobble}
	// Between two samples of a real client, the start of a stop looks like slowing down.
	o.even = o.even || w.Real && o.still > int64(2*o.span)
	found := symptom{of: of, from: o.from, until: o.until, packets: [3]int{o.packets[0], o.packets[1], s.Packet}}
	frozen := time.Duration(o.still) * w.length
	stopped := o.still >= max(leastFreezeTicks, w.ticks(leastFreeze))
	switch rejoins := o.rejoins(); {
	case of == position && o.furthest < m.leastSeen:
		return
	case rejoins && o.still >= leastFreezeTicks && !o.leaps():
		if !stopped {
			return
		}
		found.kind, found.frozen, found.caughtUp = rule.Freeze, frozen, true
	case rejoins:
		found.kind, found.size, found.ratio, found.caughtUp = rule.Jump, o.furthest, o.peak/o.speed, true
	case o.meant:
		return
	case stopped && o.pauses(frozen, l.run):
		found.kind, found.frozen, found.mild = rule.Freeze, frozen, frozen > hiccup || o.still*shortOfSpan < int64(o.span)
	case o.shifts():
		found.kind, found.size, found.ratio = rule.Jump, min(o.off.Len(), o.peak*float64(o.fast)), o.peak/o.speed
		found.mild = m == Sprite && o.dashes()
	default:
		if stopped {
			l.run = learnTicks // it has rested, and this is a new motion
		}
		return
	}
	if found.kind == rule.Jump && found.ratio < plainRatio && !o.even {
		return
	}
	// An animator holds a pose or hurries at will, but hardly so that the old motion then fits exactly.
	animated := s.Shaped && (l != &t.place || t.carried < o.from)
	exact := found.caughtUp && o.off.Len() <= exactRejoin*o.furthest && o.heading >= sameWay
	wraps := of == rotation && s.Span > 0 && o.wraps(l.run)
	found.mild = found.mild || animated && !exact && !wraps
	// What has a will of its own turns as it likes.
	found.mild = found.mild || of != position && !m.scripted && !wraps
	found.wraps, found.mild = wraps, found.mild || found.kind == rule.Jump && found.ratio < plainRatio
	w.note(s, t, found)
}

// rejoins reports whether it left its course, and then hurried to where it would have been. No will or push does that.
func (o *outcome) rejoins() bool {
	left := o.furthest >= (leastDetour+speedDoubt*float64(o.until-o.from-o.still))*o.speed
	near := o.mover.rejoin*o.furthest + o.speed
	back := o.off.Len() <= near && o.heading >= o.mover.leastHeading
	// While it stood, its true course may have turned unseen. Then only the length of the way can be compared.
	missed := float64(o.still) * o.speed
	atOnce := !o.turnedBack && o.peak*float64(o.span) >= missed/2
	madeUp := o.even && atOnce && math.Abs(o.lead) <= o.mover.rejoin*missed
	back = back || madeUp && o.heading > o.mover.leastHeading-unseenTurn*float64(o.still)
	// It leaves by a stop or a surge, and returns by a surge. Two wrong updates do that twice.
	hurried := (o.fast > 1 || o.fast == 1 && o.still > 1) && int(o.fast) <= 4*o.span+4
	return left && back && hurried
}

// wraps reports whether one update broke a long and even spin, which then went on at the same speed.
func (o *outcome) wraps(run int64) bool {
	spins := o.even && run >= leastSpin && o.heading >= sameWay
	once := o.peak >= dashRatio*o.speed && o.still <= 1 && o.peakAt <= 2
	return spins && once && o.off.Len() > o.furthest/2
}

// leaps reports whether it was further off its course than standing still explains.
func (o *outcome) leaps() bool { return o.furthest > 2*float64(o.still+int64(o.span))*o.speed }

// pauses reports whether a program's motion stopped at full speed, briefly also beside the motion before, and went on.
func (o *outcome) pauses(frozen time.Duration, run int64) bool {
	brief := frozen <= longestPause && run >= 2*o.still
	return o.mover.scripted && brief && o.entry >= abruptShare*o.speed && o.heading >= sameWay
}

// shifts reports whether one or two updates put it on another course. A longer surge is a motion of its own.
func (o *outcome) shifts() bool {
	most := int64(2*o.span + 2)
	brief := o.fast > 0 && int64(o.fast) <= most && o.still <= most
	// A sharp turn takes it off its course too, in every tick until the motion has resumed.
	doubt := speedDoubt * float64(o.until-o.from)
	if o.heading < sameWay {
		doubt += 2 * float64(o.until-o.from+calmTicks)
	}
	far := o.off.Len() >= (o.mover.jumpTicks+doubt-speedDoubt*float64(o.fast+1))*o.speed
	return brief && far && o.peak >= o.mover.jumpRatio*o.speed
}

// dashes reports whether its surge was several updates' work: it outlasted one, or built up. One update is fastest at once.
// A surge backwards may be a push: the updates show whether it was a setback.
func (o *outcome) dashes() bool {
	return o.peak < dashRatio*o.speed && (int(o.fast) > o.span+1 || o.peakAt > 2 || o.turnedBack)
}
