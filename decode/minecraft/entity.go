package minecraft

// This file reads the packets that add, move and remove entities.

import "ticktap/model/event"

// maxEntities bounds the memory that a server which never removes can take.
// Entities beyond it show only the metadata that all types share.
const maxEntities = 1 << 18

// unknownType stands for the type of an entity that we didn't see spawn.
const unknownType = -1

// world is the little that decoding must remember: an index in metadata means
// something else for each type of entity.
type world struct {
	types     map[int32]int32
	self      int32
	dimension string
	// modded is true once the server has sent a type of entity or of value that the game lacks.
	modded bool
	// seats has the vehicle of each rider, and teleport the one that awaits its answer. Only 1.8 needs them.
	seats    map[int32]int32
	teleport unconfirmed
}

func (w *world) typeOf(id int32) int32 {
	if entityType, ok := w.types[id]; ok {
		return entityType
	}
	return unknownType
}

func (w *world) remember(id, entityType int32) {
	delete(w.types, id)
	if len(w.types) < maxEntities {
		w.types[id] = entityType
	}
}

func (d *Decoder) typeNamed(name string) int32 {
	id, _ := d.version.EntityTypeID(name)
	return id
}

func (d *Decoder) spawn() {
	if d.layout.ObjectSpawns {
		d.spawnObject()
		return
	}
	r, e := &d.r, &d.out.spawn
	*e = event.Spawn{ID: r.varInt(), UUID: r.uuid()}
	entityType := r.varInt()
	e.Pos = r.vec()
	if d.layout.SpawnPackedVelocity {
		e.Vel = r.packedVelocity()
	}
	e.Pitch, e.Yaw, e.HeadYaw, e.Data = r.angle(), r.angle(), r.angle(), r.varInt()
	if !d.layout.SpawnPackedVelocity {
		r.shortVelocity(&e.Vel)
	}
	d.finishSpawn(entityType)
}

func (d *Decoder) spawnPlayer() {
	r, e := &d.r, &d.out.spawn
	*e = event.Spawn{ID: r.varInt(), UUID: r.uuid(), Pos: d.position(), Look: r.byteLook()}
	if e.HeadYaw = e.Yaw; d.layout.FixedPoint {
		r.u16() // the item in hand
	}
	d.finishLiving(d.typeNamed("player"))
}

func (d *Decoder) spawnOrb() {
	r := &d.r
	d.out.spawn = event.Spawn{ID: r.varInt(), Pos: d.position(), Data: int32(int16(r.u16()))}
	d.finishSpawn(d.typeNamed("experience_orb"))
}

func (d *Decoder) finishSpawn(entityType int32) {
	e := &d.out.spawn
	e.Type = d.version.EntityType(entityType)
	if d.finish(e) {
		d.world.remember(e.ID, entityType)
		d.world.modded = d.world.modded || e.Type.Modded
	}
}

func (d *Decoder) move(hasPos, hasLook bool) {
	r, e := &d.r, &d.out.move
	e.ID, e.HasPos, e.HasLook = r.varInt(), hasPos, hasLook
	e.Delta, e.Steps, e.Look = event.Delta{}, e.Steps[:0], event.Look{}
	switch stepped := d.layout.SteppedMoves; {
	case stepped && hasPos:
		d.steppedDelta(e)
	case stepped:
		e.OnGround = r.bool()
	case hasPos && d.layout.FixedPoint:
		r.byteDelta(&e.Delta)
	case hasPos:
		r.shorts(&e.Delta)
	}
	if hasLook {
		e.Look = r.byteLook()
	}
	if !d.layout.SteppedMoves {
		e.OnGround = r.bool()
	}
	d.finish(e)
}

func (d *Decoder) steppedDelta(e *event.Move) {
	const stepSize = 7
	r := &d.r
	props := r.varInt()
	e.OnGround = props&1 != 0
	steps := r.bounded(props>>1, stepSize)
	if steps == 0 {
		r.shorts(&e.Delta)
	}
	for range steps {
		step := event.DeltaStep{Ticks: int(r.varInt())}
		r.shorts(&step.Delta)
		e.Steps = append(e.Steps, step)
	}
}

func (d *Decoder) teleport() {
	r, e := &d.r, &d.out.teleport
	*e = event.Teleport{ID: r.varInt(), Pos: d.position()}
	if d.layout.TeleportVelocity {
		e.Vel, e.Look, e.Relative = r.vec(), r.floatLook(), event.Relative(r.u32())&anyRelative
	} else {
		e.Look = r.byteLook()
	}
	e.OnGround = r.bool()
	d.finish(e)
}

func (d *Decoder) sync() {
	const pathKind, stepSize = 1, 25
	r, e := &d.r, &d.out.sync
	*e = event.Sync{ID: r.varInt(), Steps: e.Steps[:0]}
	switch {
	case !d.layout.SteppedMoves:
		e.Pos = r.vec()
		r.vec() // a velocity, which the client ignores
	case r.varInt() == pathKind:
		for range r.count(stepSize) {
			e.Pos = r.vec()
			e.Steps = append(e.Steps, event.PathStep{Pos: e.Pos, Ticks: int(r.varInt())})
		}
		if len(e.Steps) == 0 {
			r.fail("a path with no steps")
		}
	default:
		e.Pos = r.vec()
	}
	e.Look, e.OnGround = r.floatLook(), r.bool()
	d.finish(e)
}

func (d *Decoder) cartPath() {
	const stepSize = 54
	r := &d.r
	e := &event.CartPath{ID: r.varInt()}
	e.Steps = make([]event.CartStep, r.count(stepSize))
	for i := range e.Steps {
		e.Steps[i] = event.CartStep{Pos: r.vec(), Vel: r.vec(), Look: r.byteLook(), Weight: r.f32()}
	}
	d.finish(e)
}

func (d *Decoder) velocity() {
	r, e := &d.r, &d.out.velocity
	e.ID = r.varInt()
	if d.layout.SpawnPackedVelocity {
		e.Vel = r.packedVelocity()
	} else {
		r.shortVelocity(&e.Vel)
	}
	d.finish(e)
}

func (d *Decoder) headTurn() {
	e := &d.out.headTurn
	e.ID, e.Yaw = d.r.varInt(), d.r.angle()
	d.finish(e)
}

func (d *Decoder) passengers() {
	e := &d.out.passengers
	e.ID, e.Riders = d.r.varInt(), d.r.ids(e.Riders)
	d.finish(e)
}

func (d *Decoder) remove() {
	e := &d.out.remove
	e.IDs = d.r.ids(e.IDs)
	if d.finish(e) {
		for _, id := range e.IDs {
			delete(d.world.types, id)
			delete(d.world.seats, id)
		}
	}
}

func (d *Decoder) pickup() {
	r := &d.r
	e := &event.Pickup{ID: r.varInt(), Collector: r.varInt(), Count: wholeStack}
	if !d.layout.FixedPoint {
		e.Count = int(r.varInt())
	}
	d.finish(e)
}
