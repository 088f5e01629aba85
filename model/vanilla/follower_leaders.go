package vanilla

import (
	"cmp"
	"slices"

	"ticktap/model/follower"
	"ticktap/model/vanilla/internal/client"
)

const (
	// maxLeaders bounds the players whose paths are held, at about 9 kB each.
	maxLeaders = 512
	// censusEvery is the least ticks between two searches for players that have yet to move.
	censusEvery = 20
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

func (f *followerSearch) leaderOf(w *env, id int32) *leader {
	if e := w.ByID(id); e != nil && f.states.Of(e.Slot).leader > 0 {
		return f.leaders.players[f.states.Of(e.Slot).leader-1]
	}
	return nil
}

// enlist starts to record a player's path, from where it stood until now.
func (f *followerSearch) enlist(w *env, e *client.Entity) {
	all := &f.leaders
	full := len(all.players) >= maxLeaders && e != w.Self
	if f.states.Of(e.Slot).leader > 0 || !e.Placed || full {
		return
	}
	l := &leader{id: e.ID}
	l.Local = e == w.Self
	l.Record(w.Clock.Count-1, stanceOf(w, e))
	all.players = append(all.players, l)
	f.states.Of(e.Slot).leader = int32(len(all.players))
}

func (f *followerSearch) dismiss(w *env, e *client.Entity) {
	all := &f.leaders
	if all.counted = -1; f.states.Of(e.Slot).leader == 0 {
		return
	}
	// Its followers go first, while their walk can still be saved.
	for i := len(f.traces) - 1; i >= 0; i-- {
		if t := f.traces[i]; t.reading.Found() && t.leader == e.ID {
			f.closeTrace(w, w.ByID(t.id), true)
		}
	}
	last := len(all.players) - 1
	moved := all.players[last]
	f.states.Of(w.ByID(moved.id).Slot).leader = f.states.Of(e.Slot).leader
	all.players[f.states.Of(e.Slot).leader-1], all.players[last] = moved, nil
	all.players, f.states.Of(e.Slot).leader = all.players[:last], 0
}

// stanceOf describes a player at the end of the last frame. The local player's
// pose for the present one may be yet to come.
func stanceOf(w *env, e *client.Entity) follower.Stance {
	s := follower.Stance{Known: e.Old.Pos, Drawn: e.Old.Pos, Look: e.Old.Look, Eyes: e.EyeHeight()}
	if root := e.Root(); e != w.Self && root.Track.Known {
		s.Known, s.Look = root.Track.Pos.Add(e.Pose.Pos.Sub(root.Pose.Pos)), e.Destination().Look
	}
	return s
}

func (f *followerSearch) tickLeaders(w *env) {
	all := &f.leaders
	if w.Clock.Count >= all.census && all.counted != w.Count() {
		f.takeCensus(w)
	}
	all.grid.Clear()
	for i, l := range all.players {
		if e := w.ByID(l.id); e.Placed {
			s := stanceOf(w, e)
			l.Record(w.Clock.Count-1, s)
			all.grid.Add(i, s.Known)
		}
	}
}

// takeCensus enlists the players that haven't moved: one may only turn, or be carried.
func (f *followerSearch) takeCensus(w *env) {
	all := &f.leaders
	all.census, all.counted = w.Clock.Count+censusEvery, w.Count()
	var found []*client.Entity
	for e := range w.All() {
		if e.Class == client.Living && e.IsPlayer() {
			found = append(found, e)
		}
	}
	slices.SortFunc(found, func(a, b *client.Entity) int { return cmp.Compare(a.ID, b.ID) })
	for _, e := range found {
		f.enlist(w, e)
	}
}
