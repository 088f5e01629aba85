package vanilla

import (
	"cmp"
	"math"
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/follower"
	"ticktap/model/vanilla/internal/client"
)

// maxPastFollowers bounds the followers that are remembered without a trace. The oldest go first.
const maxPastFollowers = 512

// following is what is known of an entity as a follower.
type following struct {
	id, leader            int32
	leaderKey, leaderName string
	local                 bool
	reading               follower.Reading
	glide                 int
	at                    time.Duration
	// packets are its last two moves.
	packets [2]int
}

type pastFollower struct {
	following
	view model.Follower
}

// describe returns all but the parts, the walk and the alternatives.
func (f *following) describe(e *client.Entity) model.Follower {
	v := model.Follower{
		Entity: e.Key, Type: e.Kind.Name, Label: e.Label(), At: f.at, Duration: f.glide,
		Leader: f.leaderKey, LeaderName: f.leaderName, Local: f.local,
	}
	f.reading.Describe(&v)
	return v
}

// addWalk gives v the walk of its leader, if that is still there.
func (f *followerSearch) addWalk(w *env, v *model.Follower, leader int32) {
	if l := f.leaderOf(w, leader); l != nil {
		v.Walk.Known, v.Walk.Drawn = l.Walk()
	}
	v.Walk.Glides = w.Is.Displays != client.DisplaySet
	if !v.Local {
		v.Walk.LeaderGlide = w.PlayerGlide()
	}
	if v.Duration > 0 && w.Is.Displays != client.DisplaySnapsAtTick {
		v.Walk.Snap = 0.5 // no snap was seen, and packets arrive mid-tick on average
	}
}

func (f *followerSearch) remember(w *env, e *client.Entity, t *tracing, ended bool) {
	past := &pastFollower{t.following, t.describe(e)}
	past.view.Ended = ended
	f.addWalk(w, &past.view, t.leader)
	f.past = append(slices.Delete(f.past, 0, max(0, len(f.past)+1-maxPastFollowers)), past)
}

func (f *followerSearch) resting(id int32) int {
	return slices.IndexFunc(f.past, func(p *pastFollower) bool { return p.id == id && !p.view.Ended })
}

// recall takes up a follower that was at rest, or starts from nothing.
func (f *followerSearch) recall(e *client.Entity) following {
	i := f.resting(e.ID)
	if i < 0 {
		return following{id: e.ID}
	}
	known := f.past[i].following
	f.past = slices.Delete(f.past, i, i+1)
	return known
}

// end marks a follower that was at rest as gone.
func (f *followerSearch) end(id int32) {
	if i := f.resting(id); i >= 0 {
		ended := *f.past[i]
		ended.view.Ended = true
		f.past[i] = &ended
	}
}

// alike reports whether two followers are parts of one model.
func alike(a, b *model.Follower) bool {
	return sameTechnique(a, b) && a.Ended == b.Ended && math.Abs(a.LagTicks-b.LagTicks) < 0.75
}

func sameTechnique(a, b *model.Follower) bool {
	return a.Leader == b.Leader && a.Duration == b.Duration && math.Abs(a.Lead-b.Lead) < 0.5
}

// list implements [World.Followers].
func (f *followerSearch) list(w *env) []model.Follower {
	parts := make([]pastFollower, 0, len(f.past))
	for _, p := range f.past {
		parts = append(parts, *p)
	}
	for _, t := range f.traces {
		if t.reading.Found() {
			parts = append(parts, pastFollower{t.following, t.describe(w.ByID(t.id))})
		}
	}
	slices.SortStableFunc(parts, func(a, b pastFollower) int {
		return cmp.Or(cmp.Compare(rank(a.local), rank(b.local)), cmp.Compare(a.leader, b.leader), cmp.Compare(a.id, b.id))
	})

	all := []model.Follower{}
	for n, part := range parts {
		v := part.view
		// A later fit of the same technique, as after a new offset, replaces this one.
		if n+1 < len(parts) && parts[n+1].id == part.id && sameTechnique(&v, &parts[n+1].view) {
			continue
		}
		if i := slices.IndexFunc(all, func(whole model.Follower) bool { return alike(&whole, &v) }); i >= 0 {
			if whole := &all[i]; whole.Parts[len(whole.Parts)-1] != v.Entity {
				whole.Parts = append(whole.Parts, v.Entity)
			}
			continue
		}
		if v.Parts = []string{v.Entity}; v.Walk.Known == nil {
			f.addWalk(w, &v, part.leader)
		}
		v.Alternatives = follower.Alternatives(v.Walk)
		all = append(all, v)
	}
	return all
}

func rank(first bool) int {
	if first {
		return 0
	}
	return 1
}
