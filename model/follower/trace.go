package follower

import (
	"math"

	"ticktap/model/event"
)

// restAfter is the silence, in ticks, that means standing still. Followers are moved at least twice a second.
const restAfter = 12

// target is where the server had an entity in a frame.
type target struct {
	frame int64
	pos   vec
}

// shown is an entity as drawn: at the end of a frame, and on average during it.
type shown struct{ end, mean vec }

// Trace is the recent path of an entity that may be a follower. It holds no
// pointers, so a copy is independent.
type Trace struct {
	targets [window]target
	count   int
	shown   [window]shown
	// first and last are the frames drawn, and moved that of the last new target.
	first, last, moved int64
	// snap is how far into its frame the last move without a glide showed.
	snap float64
	// reached is where the next frame ends, if overdue is set.
	reached vec
	overdue bool
}

// Begin starts a trace in frame n, of an entity that has been at pos since an earlier frame.
func (t *Trace) Begin(n, since int64, pos event.Vec) {
	t.count, t.first, t.last, t.moved, t.snap, t.overdue = 0, n+1, n, n, 1, false
	t.push(max(since, n-restAfter+1), pos)
}

func (t *Trace) push(n int64, pos vec) {
	t.targets[t.count%window] = target{n, pos}
	t.count++
}

func (t *Trace) latest() target { return t.targets[(t.count-1)%window] }

// Aim adds a position that arrived in frame n.
func (t *Trace) Aim(n int64, pos event.Vec) {
	last := t.latest()
	if pos != last.pos {
		t.moved = n
	}
	if last.frame == n && t.count > 1 {
		t.count-- // the client plays only the last of a frame
	}
	t.push(n, pos)
}

// Snap notes that the entity jumped by step when the given share of the present frame had gone by.
func (t *Trace) Snap(step event.Vec, share float64) {
	s := t.shownAt(t.last)
	s.mean, t.snap = s.mean.Add(step.Mul(1-share)), share
}

// Overdue notes that the next tick has most likely run already, and taken the entity to pos.
func (t *Trace) Overdue(pos event.Vec) { t.reached, t.overdue = pos, true }

// Draw adds frame n, which is drawn from one position to another.
func (t *Trace) Draw(n int64, from, to event.Vec) {
	if n != t.last+1 {
		t.first = n
	}
	t.last = n
	*t.shownAt(n) = shown{to, from.Add(to).Mul(0.5)}
	if t.overdue {
		t.shownAt(n).end, t.overdue = t.reached, false
	}
	// Servers say nothing of what stands still.
	if last := t.latest(); n-last.frame >= restAfter {
		t.push(n-1, last.pos)
	}
}

func (t *Trace) shownAt(n int64) *shown { return &t.shown[uint64(n)%window] }

// Quiet returns the ticks since the entity was last sent somewhere new.
func (t *Trace) Quiet() int64 { return t.last - t.moved }

// recent appends to dst the targets of the last window that l's path covers, oldest first.
func (t *Trace) recent(dst []target, l *Leader) []target {
	until := l.last - 1
	if !l.Local {
		until = l.last - remotePace
	}
	for i := max(0, t.count-window); i < t.count; i++ {
		// What came before the leader's path began is of use only if it began at rest.
		if s := t.targets[i%window]; s.frame > l.last-window && s.frame <= until && s.frame > l.first-restAfter {
			dst = append(dst, s)
		}
	}
	return dst
}

// Distance says cheaply how badly l suits the trace as its leader. It is infinite for a player who can't be.
func (t *Trace) Distance(l *Leader) float64 {
	if !l.started || l.last-max(l.moved, l.turned) > window {
		return math.Inf(1)
	}
	// Keeping a distance says more than being near, by spreadWeight to one.
	const probes, spreadWeight = 4, 4
	held := min(t.count, window)
	nearest, furthest := math.Inf(1), 0.0
	for i := range probes {
		s := t.targets[(t.count-1-i*(held-1)/(probes-1))%window]
		d := s.pos.Sub(l.at(s.frame).known).Len()
		nearest, furthest = min(nearest, d), max(furthest, d)
	}
	return nearest + spreadWeight*(furthest-nearest)
}

// ticksInMotion returns how long the targets kept moving.
func ticksInMotion(targets []target) (ticks int64) {
	for i := 1; i < len(targets); i++ {
		if targets[i].pos.Sub(targets[i-1].pos).LenSqr() <= still*still {
			continue
		}
		if gap := targets[i].frame - targets[i-1].frame; gap < restAfter-1 {
			ticks += gap
		} else {
			ticks++
		}
	}
	return ticks
}
