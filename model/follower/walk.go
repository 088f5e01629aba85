package follower

import (
	"math"
	"slices"

	"ticktap/model"
	"ticktap/model/event"
)

const (
	// keepFor is how long, in ticks, a good walk is preferred to later, poorer ones.
	keepFor = 600
)

// keptWalk is a window of a leader's path, saved from being overwritten by standing about.
type keptWalk struct {
	known, drawn [window]vec
	at           int64
	score        int
}

// keep saves the last window unless the one saved shows more. A real stop is worth most.
func (l *Leader) keep() {
	k := &l.kept
	if k.at == l.last {
		return
	}
	score := 0
	for n := l.last - window + 2; n <= l.last; n++ {
		if l.at(n).known.Sub(l.at(n-1).known).LenSqr() >= still*still {
			score++
		}
	}
	if score >= leastMotion && l.last-l.moved >= slowPace {
		score += window
	}
	if score == 0 || score < k.score && l.last-k.at < keepFor {
		return
	}
	k.at, k.score = l.last, score
	for i := range int64(window) {
		m := l.at(l.last - window + 1 + i)
		k.known[i], k.drawn[i] = m.known, m.drawn
	}
}

// Walk returns copies of the path that was saved while l was followed, or nothing if l only turned.
func (l *Leader) Walk() (known, drawn []event.Vec) {
	if l.kept.score == 0 {
		return nil, nil
	}
	return slices.Clone(l.kept.known[:]), slices.Clone(l.kept.drawn[:])
}

// Alternatives recomputes a walk under the usual techniques that its client has.
func Alternatives(w model.Walk) []model.FollowerOutcome {
	all := []model.FollowerOutcome{}
	if len(w.Known) == 0 {
		return all
	}
	add := func(name string, duration int, lead float64) {
		o := Recompute(w, duration, lead)
		o.Name = name
		all = append(all, o)
	}
	add("teleport duration 0", 0, 0)
	glide := 0
	if w.Glides {
		glide = 1
		add("teleport duration 1", glide, 0)
	}
	add("2B − A", glide, 1)
	add("lead matched to ping", glide, max(0, math.Round(Recompute(w, glide, 0).LagTicks*10)/10))
	if w.Glides && w.LeaderGlide > 0 {
		add("the player's own glide", w.LeaderGlide, 0)
	}
	// A rider is put on its vehicle in every tick, so it shares its motion exactly.
	return append(all, model.FollowerOutcome{Name: "riding", Rides: true})
}

// Recompute plays a walk for a display with the given teleport_duration that is sent
// to B + lead × (B − A) on every tick, over an even link. A walk that ends in motion
// is given a sudden stop. The duration is kept to what the client can be sent.
func Recompute(w model.Walk, duration int, lead float64) model.FollowerOutcome {
	if duration = min(max(duration, 0), event.MaxGlide); !w.Glides {
		duration = 0
	}
	o := model.FollowerOutcome{Duration: duration, Lead: lead}
	if len(w.Known) < 2 || len(w.Drawn) != len(w.Known) {
		return o
	}
	p := playback{Walk: w, duration: duration, lead: lead}
	p.Delay = min(max(w.Delay, 0), maxDelay)
	p.play()
	gap, speed, judder := p.trailing()
	if speed > 0 {
		o.LagTicks, o.LagBlocks, o.Judder = round(gap/speed), round(gap), round(judder)
	}
	o.Overshoot = round(p.overshoot())
	return o
}

type playback struct {
	model.Walk
	duration int
	lead     float64
	// poses are the follower at the end of each frame, from frame −warmUp on.
	poses  []vec
	warmUp int
}

// known is the server's position at any time. Before the walk, the leader is taken to have kept its first pace.
func (p *playback) known(t float64) vec {
	last := len(p.Known) - 1
	if t >= float64(last) {
		return p.Known[last]
	}
	i := max(0, int(t))
	return p.Known[i].Add(p.Known[i+1].Sub(p.Known[i]).Mul(t - float64(i)))
}

func (p *playback) settling() int { return int(p.Delay) + p.duration + slowPace }

func (p *playback) play() {
	p.warmUp = 4 * p.settling()
	pose := p.known(float64(-p.warmUp) - p.Delay)
	target, left := pose, 0
	for n := -p.warmUp; n < len(p.Known)+p.settling(); n++ {
		if left > 0 {
			pose = pose.Add(target.Sub(pose).Mul(1 / float64(left)))
			left--
		}
		b, a := p.known(float64(n)-p.Delay), p.known(float64(n)-p.Delay-1)
		if next := b.Add(b.Sub(a).Mul(p.lead)); next != target {
			target, left = next, p.duration
		}
		if p.duration == 0 {
			pose = target
		}
		p.poses = append(p.poses, pose)
	}
}

// trailing returns the follower's distance behind, the leader's speed and the judder, while the leader keeps moving.
func (p *playback) trailing() (gap, speed, judder float64) {
	// A walk that is too short for the follower to settle is judged by what there is.
	for settling := p.settling(); settling >= 0; settling -= max(1, settling/2) {
		var gaps, speeds, judders []float64
		run := 0
		for n := 1; n < len(p.Drawn); n++ {
			step := p.Drawn[n].Sub(p.Drawn[n-1])
			if run++; step.LenSqr() < still*still {
				run = 0
			}
			if run <= settling {
				continue
			}
			from, to := p.poses[p.warmUp+n-1], p.poses[p.warmUp+n]
			share, shake := 0.5, to.Sub(from).Sub(step).Len()
			if p.duration == 0 {
				share, shake = 1-p.Snap, to.Sub(from).Len()
			}
			gaps = append(gaps, behind(p.Drawn[n].Sub(step.Mul(0.5)).Sub(from.Add(to.Sub(from).Mul(share))), step))
			speeds, judders = append(speeds, step.Len()), append(judders, shake)
		}
		if len(gaps) > 0 {
			return midmean(gaps), midmean(speeds), midmean(judders)
		}
	}
	return 0, 0, 0
}

// overshoot returns the furthest that the follower runs past a stop of the leader.
func (p *playback) overshoot() (worst float64) {
	step := func(n int) vec { return p.known(float64(n)).Sub(p.known(float64(n - 1))) }
	for n := 1; n < len(p.Known); n++ {
		way := step(n)
		stops := way.LenSqr() >= still*still
		for i := 1; i <= p.settling() && stops; i++ {
			stops = step(n+i).LenSqr() < still*still && step(n-i).Dot(way) >= 0
		}
		if !stops {
			continue
		}
		rest := p.known(float64(n + p.settling()))
		for _, pose := range p.poses[p.warmUp+n-slowPace : p.warmUp+n+p.settling()+1] {
			worst = max(worst, pose.Sub(rest).Dot(way)/way.Len())
		}
	}
	return worst
}
