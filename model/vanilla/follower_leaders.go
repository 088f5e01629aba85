package vanilla

import (
	"cmp"
	"slices"

	"ticktap/model/follower"
)

const (
	// maxLeaders bounds the players whose paths are held, at about 9 kB each.
	maxLeaders = 512
	// censusEvery is the least ticks between two searches for players that have yet to move.
	censusEvery = 20

	standingEyes, crouchingEyes = 1.62, 1.27
)

type leader struct {
	follower.Leader
	id int32
}

// leaders are the players that something might follow.
type leaders struct {
	players []*leader
	grid    follower.Grid
	// census is the earliest tick of the next search, and counted the number of entities at the last.
	census  int64
	counted int
}

func (l leaders) clone() leaders {
	l.players, l.grid = cloneEach(l.players), l.grid.Clone()
	return l
}

func (w *World) leaderOf(id int32) *leader {
	if e := w.byID[id]; e != nil && e.follower.leader > 0 {
		return w.followers.leaders.players[e.follower.leader-1]
	}
	return nil
}

// enlist starts to record a player's path, from where it stood until now.
func (w *World) enlist(e *entity) {
	all := &w.followers.leaders
	if e.follower.leader > 0 || !e.placed || len(all.players) >= maxLeaders && e != w.self {
		return
	}
	l := &leader{id: e.id}
	l.Local = e == w.self
	l.Record(w.clock.count-1, w.stanceOf(e))
	all.players = append(all.players, l)
	e.follower.leader = int32(len(all.players))
}

func (w *World) dismiss(e *entity) {
	all := &w.followers.leaders
	if all.counted = -1; e.follower.leader == 0 {
		return
	}
	// Its followers go first, while their walk can still be saved.
	for i := len(w.followers.traces) - 1; i >= 0; i-- {
		if t := w.followers.traces[i]; t.reading.Found() && t.leader == e.id {
			w.closeTrace(w.byID[t.id], true)
		}
	}
	last := len(all.players) - 1
	moved := all.players[last]
	w.byID[moved.id].follower.leader = e.follower.leader
	all.players[e.follower.leader-1], all.players[last] = moved, nil
	all.players, e.follower.leader = all.players[:last], 0
}

// stanceOf describes a player at the end of the last frame. The local player's
// pose for the present one may be yet to come.
func (w *World) stanceOf(e *entity) follower.Stance {
	s := follower.Stance{Known: e.old.pos, Drawn: e.old.pos, Look: e.old.Look, Eyes: standingEyes}
	if e.stance == crouching {
		s.Eyes = crouchingEyes
	}
	if root := e.root(); e != w.self && root.track.Known {
		s.Known, s.Look = root.track.Pos.Add(e.pose.pos.Sub(root.pose.pos)), e.destination().Look
	}
	return s
}

func (w *World) tickLeaders() {
	all := &w.followers.leaders
	if w.clock.count >= all.census && all.counted != len(w.byID) {
		w.takeCensus()
	}
	all.grid.Clear()
	for i, l := range all.players {
		if e := w.byID[l.id]; e.placed {
			s := w.stanceOf(e)
			l.Record(w.clock.count-1, s)
			all.grid.Add(i, s.Known)
		}
	}
}

// takeCensus enlists the players that haven't moved: one may only turn, or be carried.
func (w *World) takeCensus() {
	all := &w.followers.leaders
	all.census, all.counted = w.clock.count+censusEvery, len(w.byID)
	var found []*entity
	for _, e := range w.byID {
		if e.class == living && e.follower.leader == 0 && e.isPlayer() {
			found = append(found, e)
		}
	}
	slices.SortFunc(found, func(a, b *entity) int { return cmp.Compare(a.id, b.id) })
	for _, e := range found {
		w.enlist(e)
	}
}
