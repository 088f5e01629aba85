package vanilla

import (
	"math"
	"slices"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/follower"
)

// This file decides which entities are worth tracing and when they are judged.
// Package follower does the judging.

const (
	// The traces open at once bound memory, at about 5 kB each. What keeps moving without
	// following gets few, so that there is room for what has just set off, and most of all
	// for what is near the local player.
	maxRetrials, maxTrials, maxTraces = 128, 1024, 1536
	// judgeEvery is the ticks between two judgements of a follower; a trial is judged twice as often.
	judgeEvery = 20
	// maxJudgements bounds the work of one tick. A model of 300 parts takes half a second.
	maxJudgements = 32
	// trialTicks is how long a trace stays open without a verdict, and idleTicks without motion.
	trialTicks, idleTicks = 100, 60
	// setOffAfter is the rest, in ticks, after which an entity gets a new trial at once.
	setOffAfter = 12
	// maxBackOff doubles the wait between trials up to 16 s.
	maxBackOff = 4
	// maxStrikes is how many judgements in a row a follower may fail. A
	// teleport or a new offset spoils every window that it is in.
	maxStrikes = 5
)

// followerState is an entity's part in the search for followers.
type followerState struct {
	// trace and leader are indexes into the watch, plus one.
	trace, leader int32
	// moved is the tick of the last new position, plus one. No trial opens before tick retry.
	moved, retry int64
	failures     uint8
}

// tracing is an entity under trial, or a follower.
type tracing struct {
	follower.Trace
	following
	opened, due int64
	strikes     int
}

// followerWatch is the search for followers.
type followerWatch struct {
	leaders leaders
	// traces has spare ones beyond its length, for reuse.
	traces []*tracing
	// turn is where the next tick's judgements start, so that all get theirs.
	turn int
	// past are followers that are at rest or have ended. Entries are never changed.
	past []*pastFollower
}

func (f followerWatch) clone() followerWatch {
	f.leaders, f.traces, f.past = f.leaders.clone(), cloneEach(f.traces), slices.Clone(f.past)
	return f
}

func cloneEach[T any](all []*T) []*T {
	copies := make([]*T, len(all))
	for i, p := range all {
		c := *p
		copies[i] = &c
	}
	return copies
}

// followerMove takes a new position, before e is aimed at it.
func (w *World) followerMove(p *event.Packet, e *entity, to pose) {
	if e.isPlayer() {
		w.enlist(e)
		return
	}
	s, now := &e.follower, w.clock.count
	if to.pos != e.track.Pos {
		if s.trace == 0 && e.vehicle == nil && e.placed && e.track.Known {
			w.considerTrial(e)
		}
		s.moved = now + 1
	}
	if s.trace == 0 {
		return
	}
	t := w.followers.traces[s.trace-1]
	// Without tick-ends, the tick in which the player stops is only run once its move
	// has failed to come. What arrives until then would hide the overshoot.
	if c := &w.clock; c.by == moveBeat && p.At-c.last > c.length {
		if now++; e.left == 1 {
			t.Overdue(e.target.pos)
		}
	}
	t.Aim(now, to.pos)
	if to.pos != e.track.Pos {
		t.packets = [2]int{t.packets[1], p.Number}
	}
	if e.class == display && w.glideLength(e) <= 0 && w.is.displays != displaySnapsAtTick {
		t.Snap(to.pos.Sub(e.pose.pos), w.clock.partial(p.At))
	}
}

// considerTrial opens a trace for an entity that is about to move, if it is due one and a player is near.
func (w *World) considerTrial(e *entity) {
	f, s, now := &w.followers, &e.follower, w.clock.count
	since := s.moved - 1
	if s.moved == 0 {
		since = now - int64((w.clock.last-e.born+w.clock.length-1)/w.clock.length)
	}
	room := maxRetrials
	if s.moved == 0 || now-since >= setOffAfter {
		room = maxTrials
	} else if now < s.retry {
		return
	}
	near := w.self != nil && w.self.pose.pos.Sub(e.track.Pos).LenSqr() < follower.Reach*follower.Reach
	if near {
		room += maxTraces - maxTrials
	} else if len(f.traces) < room {
		f.leaders.grid.Near(e.track.Pos, func(int) bool { near = true; return false })
	}
	if !near || len(f.traces) >= room {
		s.retry = now + judgeEvery/2
		return
	}
	n := len(f.traces)
	if f.traces = slices.Grow(f.traces, 1)[:n+1]; f.traces[n] == nil {
		f.traces[n] = new(tracing)
	}
	t := f.traces[n]
	t.following, t.opened, t.due, t.strikes = f.recall(e), now, now+judgeEvery+3, 0
	t.Begin(now, since, e.track.Pos)
	s.trace = int32(n + 1)
}

// closeTrace ends e's trace. A follower is remembered, as having ended or as being at rest.
func (w *World) closeTrace(e *entity, ended bool) {
	f := &w.followers
	i, last := int(e.follower.trace-1), len(f.traces)-1
	if t := f.traces[i]; t.reading.Found() {
		w.remember(e, t, ended)
	}
	f.traces[i], f.traces[last] = f.traces[last], f.traces[i]
	if moved := w.byID[f.traces[i].id]; moved != nil {
		moved.follower.trace = int32(i + 1)
	}
	f.traces, e.follower.trace = f.traces[:last], 0
}

func (w *World) followerGone(e *entity) {
	if e.follower.trace > 0 {
		w.closeTrace(e, true)
	}
	w.followers.end(e.id)
	w.dismiss(e)
}

func (w *World) tickFollowers() {
	w.tickLeaders()
	f, now := &w.followers, w.clock.count
	for i := len(f.traces) - 1; i >= 0; i-- {
		t := f.traces[i]
		e := w.byID[t.id]
		t.Draw(now, e.old.pos, e.pose.pos)
		switch found := t.reading.Found(); {
		case e.vehicle != nil || t.strikes >= maxStrikes:
			w.closeTrace(e, true)
		case t.Quiet() > idleTicks:
			w.closeTrace(e, false)
		case !found && (t.strikes > 0 || now-t.opened > trialTicks):
			s := &e.follower
			s.retry, s.failures = now+judgeEvery<<s.failures, min(s.failures+1, maxBackOff)
			w.closeTrace(e, true)
		}
	}
	budget := maxJudgements
	for range f.traces {
		f.turn = (f.turn + 1) % len(f.traces)
		if t := f.traces[f.turn]; t.due <= now {
			w.judgeFollower(t)
			if budget--; budget == 0 {
				break
			}
		}
	}
}

func (w *World) judgeFollower(t *tracing) {
	e := w.byID[t.id]
	t.due = w.clock.count + judgeEvery/2
	c := follower.Conditions{Ping: w.pingTicks(), Glide: w.glideLength(e)}
	verdict := follower.Strays
	for _, l := range w.candidates(e, t) {
		if l == nil {
			continue
		}
		found := t.reading.Found()
		v, stop := t.reading.Judge(&t.Trace, &l.Leader, c)
		if v == follower.Undecided {
			verdict = v
		}
		if v != follower.Follows {
			continue
		}
		player := w.byID[l.id]
		if !found {
			t.at = w.clock.last
		}
		t.leader, t.leaderKey, t.leaderName, t.local = l.id, player.key, player.label(), l.Local
		t.due, t.strikes, t.glide, e.follower.failures = w.clock.count+judgeEvery, 0, c.Glide, 0
		view := t.describe(e)
		w.checkFollowerLag(e, t, &view)
		w.checkFollowerOvershoot(e, t, &view, stop)
		return
	}
	if verdict == follower.Strays {
		t.due, t.strikes = w.clock.count+judgeEvery, t.strikes+1
	}
}

// candidates returns a follower's leader, or the two likeliest for an entity under trial. Either may be nil.
func (w *World) candidates(e *entity, t *tracing) (best [2]*leader) {
	if t.reading.Found() {
		return [2]*leader{w.leaderOf(t.leader)}
	}
	all := &w.followers.leaders
	distances := [2]float64{math.Inf(1), math.Inf(1)}
	all.grid.Near(e.track.Pos, func(i int) bool {
		if i >= len(all.players) {
			return true // a player has left since the last tick
		}
		switch l, d := all.players[i], t.Distance(&all.players[i].Leader); {
		case d < distances[0]:
			best, distances = [2]*leader{l, best[0]}, [2]float64{d, distances[0]}
		case d < distances[1]:
			best[1], distances[1] = l, d
		}
		return true
	})
	return best
}

func (w *World) pingTicks() model.Measure {
	ping := w.ledger.Ping
	ping.Value /= w.clock.length.Seconds() * 1000
	return ping
}

func (w *World) forgetFollowers() {
	f := &w.followers
	for len(f.traces) > 0 {
		w.closeTrace(w.byID[f.traces[0].id], false)
	}
	for _, l := range f.leaders.players {
		l.Forget()
	}
}

// endFollowers judges what has happened since each trace's last judgement.
func (w *World) endFollowers() {
	for _, t := range w.followers.traces {
		w.judgeFollower(t)
	}
}
