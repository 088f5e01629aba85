package follower

import (
	"math"

	"ticktap/model"
)

const (
	// leastMotion is the ticks of motion in step with a player that make a follower.
	// Without a change of pace to go by, it takes leastSteadyMotion.
	leastMotion, leastSteadyMotion = 20, 32
	// leastMotionAgain is the ticks of motion that it takes to judge a known follower again.
	leastMotionAgain = 5
	// hitSlack is how far, in blocks, a target may be from the formula. Moves are rounded to 1/4096.
	hitSlack = 0.01
	// missShare is the share of targets that may miss, as they do when a player crouches or is pushed.
	missShare = 0.1
	// jitter is the ticks by which one move may be earlier or later than the rest.
	jitter = 2
	// hiddenDelay is the ticks that proxies, schedulers and cached positions may add to the ping. Without a ping, blindDelay is searched.
	hiddenDelay, blindDelay = 10, 12
	// leastLead is the smallest lead that counts as prediction. When moves come unevenly it
	// is told from the ping, which the phase of the server's tick blurs, and leastBlurredLead applies.
	leastLead, leastBlurredLead = 0.2, 0.6
	// schedulerDelay is how late another player's follower usually is at most: both come down
	// one link, but a plugin may run before the player's tick. A later one is stale.
	schedulerDelay = 1.5
	// mostLead is more than any ping needs.
	mostLead = maxDelay + 4
	// sameOffset is how far apart, in blocks, two offsets may be and still count as one.
	sameOffset = 5 * hitSlack
	// mostCreeps is how many targets may ease towards a player who has stopped, as a pet's do.
	mostCreeps = 2
	// pingSlack is how near to the ping, in ticks, the delay of a steady walk must be: under one whole step.
	pingSlack = 0.9
)

// How estimates are compared. A misfit is in squared ticks of travel.
const (
	// leastPaceChange is the least change of pace, as a sum of squared blocks a tick, that tells lead from offset.
	// If the leader never rests, the change must also be worth paceChangeSteps of its usual steps.
	leastPaceChange, paceChangeSteps = 4 * still * still, 3
	// perfectFit is a misfit that is only rounding, and cleanFit one that shows that the moves came evenly.
	perfectFit, cleanFit = 1e-4, 1e-3
	// pingPull is the share by which a delay counts as worse for each tick that it is from the ping.
	pingPull = 0.05
	// lowestLead keeps out a lead of −1, which is only a longer delay.
	lowestLead = -0.75
	// betterFrame is how many times smaller its misfit must be for another frame to replace the usual one.
	betterFrame = 2
)

// What a target may miss by, beyond hitSlack.
const (
	// filledSlack is in steps. Another player's path is filled in between updates.
	filledSlack = 0.5
	// staleSlack takes its place for a stale follower. A pet is as late, but passes between the player's positions.
	staleSlack = 0.08
	// angleSlack is in blocks for each block of arm. Another player's angles are rounded to 1.4°.
	angleSlack = 0.03
	// leadSlack is in steps. Leads are tried a tenth apart.
	leadSlack = 0.06
)

// formula is how a server places a follower: at B + lead × (B − A) + offset,
// where B is the leader's position delay ticks ago and A the one before.
type formula struct {
	frame       frame
	offset      vec
	delay, lead float64
	// assumed is true if the offset along the walk was taken to be zero.
	assumed bool
	// stale is true if the delay is more than the link explains.
	stale bool
}

// estimate is a formula that was fitted by least squares.
type estimate struct {
	formula
	// misfit is the mean squared miss, in ticks of travel.
	misfit float64
	// steady is true if the leader's pace hardly changed, so that offset and lead can't be told apart.
	steady bool
	step   vec
}

// regress finds the offset and lead for one frame and delay. Targets weigh more
// the slower the leader, as uneven timing can't displace those at rest.
func regress(targets []target, l *Leader, f frame, delay int64) estimate {
	var weights, gapGap, gapStep, stepStep, paceSquares float64
	var gaps, steps, pace vec
	rests := false
	for _, s := range targets {
		n := s.frame - delay
		b := l.at(n)
		gap := s.pos.Sub(b.known)
		gap[1] -= b.pivot(f)
		gap, step := b.into(f, gap), b.into(f, b.known.Sub(l.at(n-1).known))
		early, late := l.at(n-2), l.at(n+1)
		rests = rests || b.known.Sub(early.known).LenSqr() < still*still
		motion := late.known.Sub(early.known).LenSqr()
		if f != world {
			motion += late.reach(f, gap).Sub(early.reach(f, gap)).LenSqr()
		}
		w := 1 / (still*still + motion/9)
		weights, gaps, steps = weights+w, gaps.Add(gap.Mul(w)), steps.Add(step.Mul(w))
		gapGap, gapStep, stepStep = gapGap+w*gap.Dot(gap), gapStep+w*gap.Dot(step), stepStep+w*step.Dot(step)
		pace, paceSquares = pace.Add(step), paceSquares+step.Dot(step)
	}
	count := float64(len(targets))
	gap, step := gaps.Mul(1/weights), steps.Mul(1/weights)
	gapGap, gapStep, stepStep = gapGap-gaps.Dot(gap), gapStep-gaps.Dot(step), stepStep-steps.Dot(step)

	e := estimate{formula: formula{frame: f, delay: float64(delay)}, step: step}
	// Any offset and lead can be bent to fit a change of pace that only a target or two have seen.
	change := paceSquares - pace.LenSqr()/count
	if e.steady = change < leastPaceChange || !rests && change < paceChangeSteps*paceSquares/count; !e.steady {
		e.lead = gapStep / stepStep
	}
	e.offset, e.misfit = gap.Sub(step.Mul(e.lead)), max(0, gapGap-e.lead*gapStep)/count
	return e
}

// search returns the best estimate over all delays and frames. Where the walk
// can't tell, it stays with the given frame and the ping.
func search(targets []target, l *Leader, usual frame, ping model.Measure) estimate {
	from, to := int64(-1), int64(blindDelay)
	if ping.Known {
		from, to = max(-1, int64(ping.Value)-jitter-1), min(maxDelay, int64(ping.Value)+hiddenDelay)
	}
	inFrame := func(f frame) (best estimate) {
		lowest := math.Inf(1)
		best.misfit = lowest
		for delay := from; delay <= to; delay++ {
			e := regress(targets, l, f, delay)
			if score := (e.misfit + perfectFit) * (1 + pingPull*math.Abs(e.delay-ping.Value)); score < lowest && e.lead > lowestLead {
				best, lowest = e, score
			}
		}
		return best
	}
	best := inFrame(usual)
	if l.last-l.turned > history {
		return best
	}
	for f := range frames {
		if f == usual || best.misfit < perfectFit {
			continue
		}
		// An offset on the axis fits every frame, and turning it means nothing.
		if e := inFrame(f); e.misfit < best.misfit/betterFrame && (f == world || e.arm() > sameOffset) {
			best = e
		}
	}
	return best
}

// arm is the part of the offset that swings when the view turns.
func (f *formula) arm() float64 {
	switch f.frame {
	case world:
		return 0
	case heading:
		return math.Hypot(f.offset[0], f.offset[2])
	}
	return f.offset.Len()
}

// explains reports whether nearly every target is a place that the formula gives,
// allowing for uneven timing. Pets and orbits come near such places, but don't hit them.
func (f *formula) explains(targets []target, l *Leader) bool {
	missed, crept := 0, 0
	for i, s := range targets {
		n := s.frame - int64(math.Round(f.delay))
		if f.hits(s.pos, l, n) {
			continue
		}
		missed++
		// Easing towards a player who has stopped is what pets do.
		moved := i > 0 && s.pos != targets[i-1].pos
		leaderRests := l.at(n+1).known == l.at(n-jitter).known && l.last-l.turned > window
		if moved && leaderRests {
			crept++
		}
		if crept > mostCreeps || float64(missed) > missShare*float64(len(targets)) {
			return false
		}
	}
	return true
}

func (f *formula) hits(pos vec, l *Leader, n int64) bool {
	for _, shift := range [...]int64{0, -1, 1, -jitter, jitter} {
		b, a := l.at(n+shift), l.at(n+shift-1)
		miss := pos.Sub(b.known).Sub(b.reach(f.frame, f.offset))
		step := b.known.Sub(a.known)
		slack := hitSlack
		if !l.Local {
			swing := l.at(n+shift+1).reach(f.frame, f.offset).Sub(a.reach(f.frame, f.offset))
			filled := (filledSlack + f.lead/2) * step.Len()
			if f.stale {
				bend := l.at(n + shift + 2).known.Sub(b.known).Sub(b.known.Sub(l.at(n + shift - 2).known))
				filled = min(filled, staleSlack*step.Len()+bend.Len()/4)
			}
			slack += filled + angleSlack*f.arm() + swing.Len()/2
		} else if f.lead > 0 {
			slack += leadSlack * step.Len()
		}
		// In one of its ticks the server may have had one move from the client, none or two.
		for _, seen := range [...]vec{step, {}, b.known.Sub(l.at(n + shift - 2).known)} {
			if miss.Sub(seen.Mul(f.lead)).LenSqr() <= slack*slack {
				return true
			}
		}
	}
	return false
}

// fit finds the formula behind the targets. known is the one found earlier, or nil.
func fit(targets []target, l *Leader, known *formula, ping model.Measure) (formula, bool) {
	usual := world
	if known != nil {
		usual = known.frame
	}
	e := search(targets, l, usual, ping)
	var f formula
	var ok bool
	switch {
	case math.IsInf(e.misfit, 1):
	case known != nil && e.steady && e.frame == usual:
		f, ok = refit(targets, l, *known, e)
	case e.steady && e.step.Len() > still:
		f, ok = assume(targets, l, e, ping)
	default:
		f, ok = settle(targets, l, e, ping)
	}
	if known == nil {
		return f, ok
	}
	// A window that cuts through a start or a stop can pass lead off as offset, so
	// an offset that has been seen stands for as long as it explains the targets.
	newOffset := !known.assumed && f.frame == usual && f.offset.Sub(known.offset).Len() > sameOffset
	if (!ok || newOffset) && known.explains(targets, l) {
		return *known, true
	}
	return f, ok
}

// refit carries a formula through a steady stretch, in which only the delay can be seen to change.
func refit(targets []target, l *Leader, f formula, e estimate) (formula, bool) {
	if e.step.Len() > still {
		f.delay = e.delay + f.lead - e.offset.Sub(f.offset).Dot(e.step)/e.step.LenSqr()
	}
	return f, f.delay >= -jitter && f.delay <= maxDelay && f.explains(targets, l)
}

// assume accepts a steady walk only if the follower is sent abreast of where the ping says the server has the leader.
func assume(targets []target, l *Leader, e estimate, ping model.Measure) (formula, bool) {
	f := e.formula
	along := f.offset.Dot(e.step) / e.step.LenSqr()
	f.offset, f.delay, f.assumed = f.offset.Sub(e.step.Mul(along)), f.delay-along, true
	return f, ticksInMotion(targets) >= leastSteadyMotion && math.Abs(f.delay-ping.Value) < pingSlack && f.explains(targets, l)
}

// settle splits an estimate's net delay into delay and lead.
func settle(targets []target, l *Leader, e estimate, ping model.Measure) (formula, bool) {
	f, net := e.formula, e.delay-e.lead
	least := leastLead
	if clean := l.Local && e.misfit < cleanFit; !clean {
		if least = leastBlurredLead; ping.Known {
			if net > ping.Value+jitter+1 || !l.Local && net > schedulerDelay {
				f.delay, f.lead, f.stale = net, 0, true
				return f, f.explains(targets, l)
			}
			f.lead = ping.Value - net
		}
	}
	guess := f.lead
	if !(guess < mostLead) {
		return f, false
	}
	if guess < least {
		if f.delay, f.lead = net, 0; f.explains(targets, l) {
			return f, true
		}
	}
	// A blurred lead is looked for nearby, whole numbers first.
	if least == leastBlurredLead {
		guess = math.Round(guess)
	}
	for _, by := range [...]float64{0, 1, -1, 0.5, -0.5, 0.1, -0.1, 0.2, -0.2, 0.3, -0.3, 0.4, -0.4} {
		if f.lead, f.delay = guess+by, net+guess+by; f.lead >= least && f.explains(targets, l) {
			return f, true
		}
	}
	return f, false
}
