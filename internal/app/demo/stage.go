package demo

import (
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
)

// stage is the server's world, and all that a script needs. In each tick the
// actors follow their paths, then the script's cues run, then the changes are sent.
type stage struct {
	version *protocol.Version
	// send writes a packet at once, behind the tracker's back, as a plugin does.
	send func(event.Event)
	tick int
	// me is the local player, at the place that the client last reported.
	me *actor
	// trail holds the player's pose after each of the client's last ticks, since its last teleport.
	trail  []pose
	actors []*actor
	// A cue runs in every tick until it returns true.
	cues   []func() (done bool)
	lastID int32

	teleportID  int32
	unconfirmed bool
	// err is the script's first mistake, which ends the scene.
	err error
}

// actor is an entity on the server.
type actor struct {
	stage *stage
	id    int32
	uuid  uuid.UUID
	kind  *event.EntityType
	// name is set for players.
	name string
	pose
	// path may be replaced, or set to nil by a script that moves the pose itself.
	path    path
	vehicle *actor
	riders  []*actor
	// fake marks an entity that a plugin made of packets. The server never sends its position.
	fake bool

	// changes wait for the end of the tick.
	changes       []event.Metadata
	ridersChanged bool
	// sent is nil until the client has been told of the actor.
	sent *tracked
}

// spawn adds an entity that follows a path.
func (s *stage) spawn(kind string, p path) *actor {
	s.lastID++
	a := &actor{stage: s, id: s.lastID, path: p, pose: p(s.tick), kind: &event.EntityType{Name: kind}}
	a.uuid = uuid.NewMD5(uuid.Nil, fmt.Append(nil, kind, a.id))
	if id, ok := s.version.EntityTypeID(kind); ok {
		a.kind = s.version.EntityType(id)
	} else if s.err == nil {
		s.err = fmt.Errorf("protocol %d has no entity type %q", s.version.Number, kind)
	}
	s.actors = append(s.actors, a)
	return a
}

// player adds another player.
func (s *stage) player(name string, p path) *actor {
	a := s.spawn("player", p)
	a.name, a.uuid = name, playerUUID(name)
	return a
}

func playerUUID(name string) uuid.UUID { return uuid.NewMD5(uuid.Nil, []byte(name)) }

// when runs do once, in the first tick in which the condition holds.
func (s *stage) when(condition func() bool, do func()) {
	s.cues = append(s.cues, func() bool {
		if !condition() {
			return false
		}
		do()
		return true
	})
}

// every runs do in the next tick and then once a period, which is at least a tick.
func (s *stage) every(period time.Duration, do func()) {
	due := s.tick
	s.cues = append(s.cues, func() bool {
		if s.tick >= due {
			due = s.tick + ticks(period)
			do()
		}
		return false
	})
}

// repeat runs do after a wait, and then once a period. It passes the number of earlier runs.
func (s *stage) repeat(wait, period time.Duration, do func(round int)) {
	first := s.tick + ticks(wait)
	s.every(tickLength, func() {
		if since := s.tick - first; since >= 0 && since%ticks(period) == 0 {
			do(since / ticks(period))
		}
	})
}

// recall returns the player's pose so many of the client's ticks ago, or the oldest known.
func (s *stage) recall(ago int) pose { return s.trail[max(0, len(s.trail)-1-ago)] }

// teleport places the local player. Like vanilla, the server then ignores the
// client's moves until it confirms.
func (s *stage) teleport(to pose) {
	s.teleportID++
	s.me.pose, s.trail, s.unconfirmed = to, []pose{to}, true
	s.send(&event.PlayerTeleport{TeleportID: s.teleportID, Pos: to.pos, Look: to.Look})
}

// set changes the metadata fields in m.Set.
func (a *actor) set(m event.Metadata) *actor {
	m.ID = a.id
	a.changes = append(a.changes, m)
	return a
}

// named gives a the custom name that labels it.
func (a *actor) named(name string) *actor {
	return a.set(event.Metadata{Set: event.FieldName, Name: name})
}

// showing sets a display's item, block or text.
func (a *actor) showing(content string) *actor {
	return a.set(event.Metadata{Set: event.FieldContent, Content: content})
}

// gliding sets a display's teleport duration, in ticks.
func (a *actor) gliding(duration int32) {
	a.set(event.Metadata{Set: event.FieldTeleportDuration, TeleportDuration: duration})
}

// shifted sets a display's translation, with no blend.
func (a *actor) shifted(to event.Vec) *actor {
	return a.set(event.Metadata{Set: event.FieldTranslation, Transform: event.Transform{Translation: to}})
}

// slide starts a blend to a new translation, over so many ticks.
func (a *actor) slide(to event.Vec, duration int32) {
	a.set(event.Metadata{
		Set:      event.FieldStartDelay | event.FieldDuration | event.FieldTranslation,
		Duration: duration, Transform: event.Transform{Translation: to},
	})
}

// mount seats riders behind any that a has already.
func (a *actor) mount(riders ...*actor) {
	for _, r := range riders {
		r.dismount()
		r.vehicle = a
	}
	a.riders, a.ridersChanged = append(a.riders, riders...), true
}

// dismount takes a off its vehicle, if it has one, and back to its own path.
func (a *actor) dismount() {
	if v := a.vehicle; v != nil {
		v.riders = slices.DeleteFunc(v.riders, func(r *actor) bool { return r == a })
		v.ridersChanged, a.vehicle = true, nil
	}
}

// remove takes a out of the world.
func (a *actor) remove() {
	a.dismount()
	for len(a.riders) > 0 {
		a.riders[0].dismount()
	}
	a.stage.actors = slices.DeleteFunc(a.stage.actors, func(b *actor) bool { return b == a })
	if a.sent != nil {
		a.stage.send(&event.Remove{IDs: []int32{a.id}})
	}
}

// pickUp collects a dropped stack of one item.
func (a *actor) pickUp(item *actor) {
	if item.sent != nil {
		a.stage.send(&event.Pickup{ID: item.id, Collector: a.id, Count: 1})
	}
	item.remove()
}

// step runs one tick.
func (s *stage) step() {
	for _, a := range s.actors {
		if a.path != nil {
			a.pose = a.path(s.tick)
		}
	}
	// A cue may add others, which first run in the next tick.
	running := s.cues
	s.cues = nil
	running = slices.DeleteFunc(running, func(cue func() bool) bool { return cue() })
	s.cues = append(running, s.cues...)

	for _, a := range s.actors {
		a.track()
	}
	s.tick++
}
