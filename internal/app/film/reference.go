package film

import (
	"math"
	"slices"

	"ticktap/internal/app/pose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/replay"
)

// Some faults are not in the subject's own motion, but in its gap from something else: the reference.

// findMate chooses what a subject that comes apart was joined to: the nearest sound part of its model, or its parent.
func (t *take) findMate() {
	i := slices.IndexFunc(t.frames, func(f frame) bool { return f.subject() != nil })
	if i < 0 || !t.blamed() || t.follower != nil {
		return
	}
	scene, mate, name := &t.frames[i].scene, "", "its neighbour"
	switch subject := scene.Selected(); {
	case slices.Contains([]*rule.Rule{rule.ParentDropped, rule.RiderMoved, rule.Orphan}, t.finding.Rule):
		mate, name = subject.Parent, "what it rode"
	case t.finding.Rule == rule.RigMismatch || t.finding.Symptom == rule.Apart:
		least := reach
		for _, s := range scene.Solids {
			_, affected := scene.Inks[s.ID]
			if gap := s.Box.Centre().Sub(subject.Box.Centre()).Len(); s.Display && !affected && gap < least {
				mate, least = s.ID, gap
			}
		}
	}
	for i := range t.frames {
		f := &t.frames[i]
		if at := slices.IndexFunc(f.scene.Solids, func(s model.Solid) bool { return s.ID == mate }); at >= 0 && f.subject() != nil {
			f.reference, t.reference = &f.scene.Solids[at].Box, name
			scene.Inks[mate] = pose.Hidden // the reference is drawn over it
		}
	}
	t.restGap = t.frames[i].gap().Len()
}

// excess is how far a frame's gap is from the healthy one.
func (t *take) excess(f *frame) float64 {
	if f.reference == nil {
		return 0
	}
	return math.Abs(f.gap().Len() - t.restGap)
}

// gap leads from the reference to the subject. It is 0 without a reference.
func (f *frame) gap() event.Vec {
	if f.reference == nil {
		return event.Vec{}
	}
	return f.subject().Box.Centre().Sub(f.reference.Centre())
}

func (t *take) findFollower(s *replay.Session) {
	if !t.blamed() || !slices.Contains([]*rule.Rule{rule.FollowerLag, rule.FollowerOvershoot}, t.finding.Rule) {
		return
	}
	for _, f := range model.FollowersOf(s.Connection(t.conn).World) {
		if slices.Contains(f.Parts, t.subject) && (t.follower == nil || f.At <= t.key) {
			t.follower, t.reference = &f, "where it belongs"
		}
	}
}

func (f *frame) placeFollower(world model.World, follower *model.Follower) {
	leader, _ := world.Entity(follower.Leader)
	first, _ := world.Entity(follower.Entity)
	subject := f.subject()
	if f.leader = leader.Box; f.leader == nil || subject == nil || !first.Drawn.Known {
		return
	}
	offset := follower.Offset
	if follower.Turns {
		view := pose.Orbit{Yaw: leader.Yaw.Value, Pitch: leader.Pitch.Value}
		sin, cos := math.Sincos(view.Yaw * math.Pi / 180)
		left, ahead := event.Vec{cos, 0, sin}, view.Camera().Ahead
		offset = left.Mul(offset[0]).Add(ahead.Cross(left).Mul(offset[1])).Add(ahead.Mul(offset[2])).Add(event.Vec{0, follower.Pivot})
	}
	f.reference = new(subject.Box)
	f.reference.Corner = f.reference.Corner.Add(leader.Drawn.Add(offset).Sub(first.Drawn.Vec))
}
