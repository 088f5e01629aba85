package snapshot

import (
	"fmt"
	"math"
	"time"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

const (
	// jerkShare is the change of speed, from one step to the next, that shows as a jerk.
	jerkShare = 0.2
	// roundedBy is how far, in seconds, two gaps differ when stamps are rounded to milliseconds.
	roundedBy = 0.002
	// evenShare is the part of a jerk that may remain once its cause is taken out.
	evenShare = 0.3
	// Snapshots are judged noiseWindow at a time. It is noise if noisyShare of them
	// jerk back from the jerk before, which stalls and changes of pace seldom do.
	noiseWindow = 40
	noisyShare  = 0.2
	// noisyWindows in a row make it a warning. Any server on a busy machine has a bad second.
	noisyWindows = 2
	// agreeShare is how many of the moving entities must show a jerk for it to be the snapshot's.
	agreeShare = 0.6
)

// stampNoise finds stamps that are not the times of the positions.
type stampNoise struct {
	steps slot.Table[timedStep]
	votes jerkVotes
	noise noiseTally
}

// timedStep is an entity's last step, and the seconds that the stamps gave it.
type timedStep struct{ size, time float64 }

// jerkVotes is what the entities of one snapshot show. A jerk is the logarithm of new speed over old.
type jerkVotes struct {
	moving int
	// first is the first entity with a jerk, and jerk and size are that one's.
	first      string
	jerk, size float64
	// alike counts the entities with that same jerk, and byStamps those whose steps stayed even.
	alike, byStamps int
	// varied is true if their steps differ in length, so that rounded positions can't be the cause.
	varied bool
}

// noiseTally counts the snapshots of one window.
type noiseTally struct {
	snapshots, noisy int
	// run is how many noisy windows came just before.
	run    int
	began  time.Duration
	packet int
	// last is the last jerk, and sum the sizes of those that were counted.
	last, sum float64
	entity    string
}

var _ interface {
	movedHook
	appliedHook
	restartingHook
	endHook
} = (*stampNoise)(nil)

func (r *stampNoise) clone() detector { return &stampNoise{r.steps.Clone(), r.votes, r.noise} }

func (r *stampNoise) restarting(*env) { *r = stampNoise{} }

func (r *stampNoise) end(in *env) { r.noise.judge(in) }

func (r *stampNoise) moved(in *env, _ *client.Arrival, m *client.Move) {
	if m.Kind == client.Turned || !hasOwnStamps(in.client) || m.Distance+m.SpeedBefore == 0 {
		return
	}
	step := r.steps.Of(m.Entity.Key())
	was := *step
	*step = timedStep{m.Distance, m.Elapsed}
	// Each is the new speed or the old, times both times.
	now, before := m.Distance*was.time, was.size*m.Elapsed
	if inMotion := now > 0 && before > 0 && m.SpeedBefore > 0; !inMotion {
		return
	}
	r.votes.moving++
	if max(now, before) > (1+jerkShare)*min(now, before) {
		r.votes.add(m, was, math.Log(now/before))
	}
}

// hasOwnStamps is false too for ticks that are only guessed to be such.
func hasOwnStamps(c *client.Client) bool {
	return c.StampUnit() == event.Millis || c.StampUnit() == event.Ticks && !c.Habits().Guessed
}

func (v *jerkVotes) add(m *client.Move, was timedStep, jerk float64) {
	left := evenShare * math.Abs(jerk)
	if v.alike == 0 {
		v.first, v.jerk, v.size = m.Entity.ID(), jerk, m.Distance
	}
	if math.Abs(jerk-v.jerk) <= left {
		v.alike++
		v.varied = v.varied || max(m.Distance, v.size) > (1+jerkShare)*min(m.Distance, v.size)
	}
	if math.Abs(math.Log(m.Distance/was.size)) <= left && math.Abs(m.Elapsed-was.time) > roundedBy+1e-6 {
		v.byStamps++
	}
}

// agree reports whether the jerk is the snapshot's: the stamps explain it, or a crowd shares it.
func (v *jerkVotes) agree() bool {
	needed := agreeShare * float64(v.moving)
	shared := v.alike >= crowd && v.varied && float64(v.alike) >= needed
	return shared || float64(v.byStamps) >= needed
}

func (r *stampNoise) applied(in *env, a *client.Arrival) {
	v, n := r.votes, &r.noise
	if r.votes = (jerkVotes{}); v.moving == 0 {
		return
	}
	if v.agree() {
		if n.last == 0 && n.noisy == 0 {
			n.began, n.packet, n.entity = a.At, a.Number, v.first
		}
		if v.jerk*n.last < 0 {
			n.noisy, n.sum = n.noisy+1, n.sum+math.Abs(v.jerk)
		}
		n.last = v.jerk
	}
	if n.snapshots++; n.snapshots == noiseWindow {
		n.judge(in)
	}
}

// judge ends a window, which at the end of the stream may be short.
func (n *noiseTally) judge(in *env) {
	c, tally := in.client, *n
	*n = noiseTally{}
	if float64(tally.noisy) < noisyShare*noiseWindow {
		if f := in.ledger.Amend(rule.StampNoise, ""); f != nil && tally.noisy > 0 && tally.began-f.Until < paceLength {
			f.Until = c.Now() // the noise goes on
		}
		return
	}
	percent := 100 * math.Expm1(min(tally.sum/float64(tally.noisy), math.Log(math.MaxInt16)))
	f := in.ledger.Raise(model.Sighting{Rule: rule.StampNoise, Entity: tally.entity, At: tally.began, Size: percent, Packets: [3]int{tally.packet}})
	if f != nil {
		f.Blame = "server"
		f.Message = fmt.Sprintf("the stamps don't fit the steps: by them, the speed jumps up and down by about %.0f%% in %d of %s",
			percent, tally.noisy, prose.Count(tally.snapshots, "snapshot"))
		f.Numbers = []model.Figure{{Name: "speed_change_percent", Value: percent}}
		if !c.ReadsStamps() {
			f.Message += ". The assumed client doesn't read them"
		}
	}
	n.run = tally.run + 1
	if f := in.ledger.Amend(rule.StampNoise, ""); f != nil {
		if f.Until = c.Now(); f.Count == 1 {
			f.Severity = rule.Info
		} else if n.run >= noisyWindows && c.ReadsStamps() {
			f.Severity = rule.Warning
		}
	}
}
