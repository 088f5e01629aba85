package minecraft

// This file reads what only versions before 1.19.4 have.

import (
	"bytes"
	"math"
	"strconv"

	"github.com/google/uuid"

	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
)

// fixedScale is the units in a block of 1.8's positions and moves.
const fixedScale = 32

// position reads an entity's absolute position.
func (d *Decoder) position() event.Vec {
	r := &d.r
	if d.layout.FixedPoint {
		return event.Vec{float64(r.i32()) / fixedScale, float64(r.i32()) / fixedScale, float64(r.i32()) / fixedScale}
	}
	return r.vec()
}

func (r *reader) byteDelta(into *event.Delta) {
	for i := range into {
		into[i] = int32(int8(r.u8())) * (event.DeltaScale / fixedScale)
	}
}

// beginSpawn reads the id and the UUID, which 1.8 gives only to players.
func (d *Decoder) beginSpawn() *event.Spawn {
	e := &d.out.spawn
	if *e = (event.Spawn{ID: d.r.varInt()}); !d.layout.FixedPoint {
		e.UUID = d.r.uuid()
	}
	return e
}

// spawnObject reads the spawn of anything but a mob, before 1.19.
func (d *Decoder) spawnObject() {
	r, e := &d.r, d.beginSpawn()
	var entityType int32
	if d.layout.ObjectTypes {
		entityType = d.version.ObjectType(r.u8())
	} else {
		entityType = r.varInt()
	}
	e.Pos, e.Pitch, e.Yaw, e.Data = d.position(), r.angle(), r.angle(), r.i32()
	// Servers disagree on whether negative data has a velocity in 1.8, so the length decides.
	if !d.layout.FixedPoint || e.Data > 0 || r.left() > 0 {
		r.shortVelocity(&e.Vel)
	}
	d.finishSpawn(entityType)
}

func (d *Decoder) spawnMob() {
	r, e := &d.r, d.beginSpawn()
	var entityType int32
	if d.layout.FixedPoint {
		entityType = int32(r.u8())
	} else {
		entityType = r.varInt()
	}
	e.Pos, e.Look, e.HeadYaw = d.position(), r.byteLook(), r.angle()
	r.shortVelocity(&e.Vel)
	d.finishLiving(entityType)
}

// finishLiving ends the spawn of a mob or player, which before 1.15 goes on with its metadata.
func (d *Decoder) finishLiving(entityType int32) {
	if !d.layout.SpawnMetadata || d.r.failed() {
		d.finishSpawn(entityType)
		return
	}
	e := &d.out.spawn
	e.Type = d.version.EntityType(entityType)
	events := &d.out.packet.Events
	before := len(*events)
	d.add(e)
	d.world.remember(e.ID, entityType)
	d.world.modded = d.world.modded || e.Type.Modded
	if d.values(e.ID); d.r.failed() {
		*events = (*events)[:before]
	} else if m := &d.out.metadata; m.Set == 0 && !m.Partial && len(m.Mismatches) == 0 {
		*events = (*events)[:before+1]
	}
}

func (d *Decoder) spawnPainting() {
	r, e := &d.r, d.beginSpawn()
	if d.layout.PaintingNames {
		r.bytes()
	} else {
		r.varInt()
	}
	packed := int64(r.u64())
	y, z := packed<<52>>52, packed<<26>>38
	if d.layout.ObjectTypes {
		y, z = packed<<26>>52, packed<<38>>38
	}
	e.Pos, e.Data = event.Vec{float64(packed >> 38), float64(y), float64(z)}, int32(r.u8())
	d.finishSpawn(d.typeNamed("painting"))
}

// removeOne is 1.17's, which takes one entity at a time.
func (d *Decoder) removeOne() {
	e := &d.out.remove
	if e.IDs = append(e.IDs[:0], d.r.varInt()); d.finish(e) {
		delete(d.world.types, e.IDs[0])
	}
}

// attach seats one rider in 1.8, where a vehicle has no more than that. Later it is only for leads.
func (d *Decoder) attach() {
	if !d.layout.FixedPoint {
		return
	}
	const nothing = -1
	rider, vehicle, lead := d.r.i32(), d.r.i32(), d.r.bool()
	if lead || d.r.failed() {
		return
	}
	e, seats := &d.out.passengers, d.world.seats
	e.ID, e.Riders = vehicle, append(e.Riders[:0], rider)
	left, rode := seats[rider]
	delete(seats, rider)
	switch {
	case vehicle != nothing && len(seats) < maxEntities:
		seats[rider] = vehicle
	case vehicle == nothing && !rode:
		return
	case vehicle == nothing:
		e.ID, e.Riders = left, e.Riders[:0]
	}
	d.finish(e)
}

// bulkChunks is 1.8's way to send many chunks.
func (d *Decoder) bulkChunks() {
	const entrySize = 10
	r := &d.r
	r.bool() // sky light
	for range r.count(entrySize) {
		d.add(&event.Chunk{X: r.i32(), Z: r.i32(), Loaded: true})
		r.u16() // its sections
	}
}

func numberedDimension(number int32) string {
	if names := []string{"minecraft:the_nether", "minecraft:overworld", "minecraft:the_end"}; number >= -1 && number <= 1 {
		return names[number+1]
	}
	return "dimension " + strconv.Itoa(int(number))
}

func (d *Decoder) textUUID() uuid.UUID {
	id, _ := uuid.ParseBytes(d.r.bytes()) // one that doesn't parse names nobody, and the name is still good
	return id
}

// chat holds the commands too, before 1.19.
func (d *Decoder) chat() {
	if line, isCommand := bytes.CutPrefix(d.r.bytes(), []byte("/")); isCommand {
		name, _, _ := bytes.Cut(line, []byte(" "))
		d.finishEarly(&event.Command{Name: clip(string(name))})
	}
}

// oldPlayerList reads the list of before 1.19.3, in which a packet does one thing.
func (d *Decoder) oldPlayerList() {
	const add, remove = 0, 4
	r := &d.r
	switch r.varInt() {
	case remove:
		d.removePlayers()
	case add:
		e := &event.PlayerList{Players: make([]event.Profile, r.count(uuidSize))}
		for i := range e.Players {
			e.Players[i] = event.Profile{UUID: r.uuid(), Name: clip(r.string())}
			d.skipListEntry(listGameMode | listLatency | listDisplayName)
			if d.layout.ListKeys && r.bool() {
				r.u64()   // the key's expiry
				r.bytes() // the key
				r.bytes() // its signature
			}
		}
		d.finish(e)
	}
}

// unconfirmed is 1.8's teleport in waiting. It has no id and no confirmation:
// the server waits for a move to the same place.
type unconfirmed struct {
	id      int32
	pos     event.Vec
	waiting bool
	// anywhere is true for a relative one, whose place isn't known here.
	anywhere bool
}

func (u *unconfirmed) begin(e *event.PlayerTeleport) {
	*u = unconfirmed{u.id + 1, e.Pos, true, e.Relative&(event.RelativeX|event.RelativeY|event.RelativeZ) != 0}
	e.TeleportID = u.id
}

// confirmBy adds the confirmation that a move stands for.
func (d *Decoder) confirmBy(m *event.PlayerMove) {
	const slack = 0.01
	hasPose := m.HasPos && m.HasLook
	if u := &d.world.teleport; u.waiting && hasPose && (u.anywhere || m.Pos.Sub(u.pos).Len() < slack) {
		u.waiting = false
		d.add(&event.Confirm{TeleportID: u.id})
	}
}

// wholeStack stands for the count of a pickup in 1.8, which has none.
const wholeStack = math.MaxInt8

// packedSerializers are 1.8's, by the top three bits of the byte whose others are the index.
var packedSerializers = [8]protocol.Serializer{
	protocol.Byte, "short", "fixed_int", protocol.Float, protocol.String, protocol.ItemStack, "block_coordinates", protocol.Rotations,
}

// nextValue reads what comes before a value of metadata, and reports whether there is one.
func (d *Decoder) nextValue() (index uint8, id int32, s protocol.Serializer, more bool) {
	index = d.r.u8()
	if d.layout.FixedPoint {
		return index & 0x1f, int32(index >> 5), packedSerializers[index>>5], index != 0x7f
	}
	if index == endOfMetadata {
		return 0, 0, "", false
	}
	id = d.r.varInt()
	return index, id, d.version.Serializer(id), true
}
