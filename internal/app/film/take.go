package film

import (
	"cmp"
	"math"
	"slices"
	"time"

	"ticktap/internal/app/pose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/replay"
)

// maxSolids is how many entities a frame has: the nearest to its subject. More would only hide it.
const maxSolids = 100

// take is all that a film shows, before it has a camera.
type take struct {
	script
	// subject is the entity that is framed: that of the script, if it is ever drawn.
	subject string
	// follower is set if the finding is about how the subject follows a player.
	follower *model.Follower
	frames   []frame
}

type frame struct {
	at    time.Duration
	scene pose.Scene
	// leader and place are the player that a follower follows, and where on that player it belongs. Both may be nil.
	leader, place *model.Box
}

// shoot plays the script twice: to find the subject, and to keep what is near it.
func shoot(timeline *replay.Timeline, sc script) (*take, error) {
	t := &take{script: sc}
	each := func(visit func(time.Duration, model.World, model.Stage)) error {
		for _, at := range sc.times() {
			s, err := timeline.Seek(at)
			if err != nil {
				return err
			}
			if c := s.Connection(sc.conn); c != nil {
				if stage, ok := c.World.(model.Stage); ok {
					visit(at, c.World, stage)
				}
			}
		}
		return nil
	}
	var seen movers
	if err := each(func(_ time.Duration, _ model.World, stage model.Stage) { seen.watch(stage) }); err != nil {
		return nil, err
	}
	subject := seen.choose(sc.entity)
	if subject == nil {
		return nil, sc.errEmpty()
	}
	t.subject = subject.id
	t.findFollower(timeline.Head())
	near, inks := &nearby{id: subject.id, centre: subject.first}, t.inks()
	return t, each(func(at time.Duration, world model.World, stage model.Stage) {
		f := frame{at: at, scene: pose.Scene{Inks: inks}}
		near.Stage = stage
		f.scene.Take(near, t.subject)
		if t.follower != nil {
			f.placeFollower(world, t.follower)
		}
		t.frames = append(t.frames, f)
	})
}

// blamed reports whether the subject is the entity of a finding.
func (t *take) blamed() bool { return t.finding != nil && t.subject == t.entity }

func (t *take) inks() map[string]pose.Ink {
	inks := map[string]pose.Ink{}
	if t.finding != nil {
		for id := range t.finding.Affected() {
			inks[id] = pose.Note
		}
	}
	if t.blamed() {
		inks[t.subject] = pose.Fault
	}
	return inks
}

func (t *take) findFollower(s *replay.Session) {
	if !t.blamed() || !slices.Contains([]*rule.Rule{rule.FollowerLag, rule.FollowerOvershoot}, t.finding.Rule) {
		return
	}
	for _, f := range model.FollowersOf(s.Connection(t.conn).World) {
		if slices.Contains(f.Parts, t.subject) && (t.follower == nil || f.At <= t.key) {
			t.follower = &f
		}
	}
}

func (f *frame) placeFollower(world model.World, follower *model.Follower) {
	leader, _ := world.Entity(follower.Leader)
	first, _ := world.Entity(follower.Entity)
	subject := f.scene.Selected()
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
	f.place = new(subject.Box)
	f.place.Corner = f.place.Corner.Add(leader.Drawn.Add(offset).Sub(first.Drawn.Vec))
}

// mover is an entity with the way that it has gone.
type mover struct {
	id          string
	first, last event.Vec
	way         float64
}

// movers are the entities seen so far, in the order in which they came.
type movers struct {
	all    []*mover
	byID   map[string]*mover
	solids []model.Solid
}

func (m *movers) watch(stage model.Stage) {
	if m.byID == nil {
		m.byID = map[string]*mover{}
	}
	m.solids = stage.Solids(m.solids[:0])
	for i := range m.solids {
		s := &m.solids[i]
		e := m.byID[s.ID]
		if e == nil {
			e = &mover{id: s.ID, first: s.Origin, last: s.Box.Corner}
			m.all, m.byID[s.ID] = append(m.all, e), e
		}
		e.way, e.last = e.way+s.Box.Corner.Sub(e.last).Len(), s.Box.Corner
	}
}

// choose returns the entity with an id, or else the one that moved most, or nil.
func (m *movers) choose(id string) *mover {
	if e := m.byID[id]; e != nil || len(m.all) == 0 {
		return e
	}
	return slices.MaxFunc(m.all, func(a, b *mover) int { return cmp.Compare(a.way, b.way) })
}

// nearby is the part of a stage around one entity, or around where that was last seen.
type nearby struct {
	model.Stage
	id     string
	centre event.Vec
	all    []model.Solid
}

// Solids implements [model.Stage].
func (n *nearby) Solids(dst []model.Solid) []model.Solid {
	n.all = n.Stage.Solids(n.all[:0])
	if i := slices.IndexFunc(n.all, func(s model.Solid) bool { return s.ID == n.id }); i >= 0 {
		n.centre = n.all[i].Origin
		n.all[0], n.all[i] = n.all[i], n.all[0] // it stays, however many share its place
	}
	if len(n.all) > maxSolids {
		slices.SortStableFunc(n.all, func(a, b model.Solid) int {
			return cmp.Compare(a.Origin.Sub(n.centre).LenSqr(), b.Origin.Sub(n.centre).LenSqr())
		})
	}
	return append(dst, n.all[:min(len(n.all), maxSolids)]...)
}
