package vanilla

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"ticktap/model"
	"ticktap/model/event"
)

// entity is the client's record of one entity.
type entity struct {
	id    int32
	class class
	// active is true while the entity is in the world's list of those to tick.
	active bool
	gone   bool
	// steered is true while the client, not the server, decides where this entity is.
	steered bool
	// placed and based are false while pose and base are unknown.
	placed, based bool

	// base is what relative moves add to.
	base event.Vec
	// A frame is drawn between old, the pose before the last tick, and pose.
	old, pose pose
	// The linear glide covers the way to target in the ticks left.
	target pose
	left   int
	// snapsAtTick makes the glide's one tick a jump.
	snapsAtTick bool
	// snapped and steeredAt are the ticks, plus one, of the last jump and the last velocity.
	snapped, steeredAt int64
	track              model.Track

	queue *stepQueue
	cart  *cartPath
	// display is nil for other classes.
	display  *displayState
	follower followerState

	vehicle *entity
	riders  []*entity
	mount   mount
	// spawnPacket made the entity, and mountPacket is the list that last seated it.
	spawnPacket, mountPacket int
	// wished is the vehicle that it ought to ride, as of tick wishedAt − 1.
	wished   int32
	wishedAt int64
	bereaved bereavement

	paces [2]pace
	trail trail
	// teleported is true while the last position left the base behind.
	teleported bool
	traffic    model.Traffic
	born       time.Duration

	chunk chunkCache

	kind *event.EntityType
	key  string
	uuid uuid.UUID
	// uuidText is filled in when it is first asked for.
	uuidText string
	// profile is a player's name.
	profile string
	traits
}

// traits are what metadata has said about an entity.
type traits struct {
	name, content string
	count         int
	stance        int32
	baby, marker  bool
	// teleportDuration is a display's glide length.
	teleportDuration int
}

func (t *traits) update(m *event.Metadata) {
	if m.Set.Has(event.FieldName) {
		t.name = m.Name
	}
	if m.Set.Has(event.FieldContent | event.FieldItem) {
		t.content, t.count = m.Content, m.Count
	}
	if m.Set.Has(event.FieldPose) {
		t.stance = m.Pose
	}
	if m.Set.Has(event.FieldBaby) {
		t.baby = m.Baby
	}
	if m.Set.Has(event.FieldMarker) {
		t.marker = m.Marker
	}
	if m.Set.Has(event.FieldTeleportDuration) {
		t.teleportDuration = int(m.TeleportDuration)
	}
}

func (e *entity) label() string { return cmp.Or(e.profile, e.name, e.content) }

// name is what a message calls an entity.
type name struct{ kind, key, label string }

func (n name) String() string {
	if n.label != "" {
		return fmt.Sprintf("%s %s (%.40s)", n.kind, n.key, n.label)
	}
	return n.kind + " " + n.key
}

func (e *entity) naming() name { return name{e.kind.Name, e.key, e.label()} }

func (e *entity) title() string { return e.naming().String() }

func (e *entity) isPlayer() bool { return e.kind.Name == playerType.Name }

// gliding reports whether the entity has motion left to play.
func (e *entity) gliding() bool {
	return e.left > 0 || e.queue != nil && len(e.queue.steps) > 0 || e.cart != nil && e.cart.busy()
}

// destination is where the entity will come to rest.
func (e *entity) destination() pose {
	if e.gliding() {
		return e.target
	}
	return e.pose
}

// root is the vehicle at the bottom of the entity's stack, or the entity itself.
func (e *entity) root() *entity {
	for e.vehicle != nil {
		e = e.vehicle
	}
	return e
}

// clone copies e. Its vehicle and riders still point into the old world.
func (e *entity) clone() *entity {
	c := *e
	c.riders = slices.Clone(e.riders)
	if e.queue != nil {
		q := *e.queue
		q.steps = slices.Clone(q.steps)
		c.queue = &q
	}
	if e.display != nil {
		c.display = e.display.clone()
	}
	if e.cart != nil {
		p := *e.cart
		p.playing, p.waiting = slices.Clone(p.playing), slices.Clone(p.waiting)
		c.cart = &p
	}
	return &c
}
