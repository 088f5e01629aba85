package mcencode

import (
	pk "github.com/Tnze/go-mc/net/packet"

	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
	"ticktap/replay/record"
)

func (w *writer) has(name string) bool {
	_, ok := w.version.PacketID(protocol.Play, record.ToClient, name)
	return ok
}

// spawn uses the older versions' own packets for players and orbs, which drop
// what the client would not use: a player's velocity, an orb's UUID and angles.
func (w *writer) spawn(e *event.Spawn) string {
	if e.Type == nil {
		w.fail("the entity has no type")
		return ""
	}
	kind, ok := registryID(e.Type.Name, "unknown_", w.version.EntityTypeID)
	if !ok {
		w.fail("there is no entity type %q", e.Type.Name)
		return ""
	}
	w.types[e.ID] = kind

	w.put(pk.VarInt(e.ID))
	if name := "named_entity_spawn"; e.Type.Name == "player" && w.has(name) {
		w.put(pk.UUID(e.UUID), doubles(e.Pos), byteLook(e.Look))
		return name
	}
	if name := "spawn_entity_experience_orb"; e.Type.Name == "experience_orb" && w.has(name) {
		w.put(doubles(e.Pos))
		w.short(float64(e.Data), "an orb of that value")
		return name
	}
	w.put(pk.UUID(e.UUID), pk.VarInt(kind), doubles(e.Pos))
	if w.layout.SpawnPackedVelocity {
		w.velocity(e.Vel)
	}
	w.put(angle(e.Pitch), angle(e.Yaw), angle(e.HeadYaw), pk.VarInt(e.Data))
	if !w.layout.SpawnPackedVelocity {
		w.velocity(e.Vel)
	}
	return "spawn_entity"
}

func (w *writer) move(e *event.Move) string {
	w.refuse(!e.HasPos && !e.HasLook, "a move with neither position nor angles")
	w.refuse(len(e.Steps) > 0 && (!w.layout.SteppedMoves || !e.HasPos), "steps")

	w.put(pk.VarInt(e.ID))
	if w.layout.SteppedMoves {
		// With no steps this is a plain bool, which is all that a turn has.
		properties := pk.VarInt(len(e.Steps) << 1)
		if e.OnGround {
			properties |= 1
		}
		w.put(properties)
	}
	for _, step := range e.Steps {
		w.put(pk.VarInt(step.Ticks))
		w.delta(step.Delta)
	}
	if e.HasPos && len(e.Steps) == 0 {
		w.delta(e.Delta)
	}
	w.putIf(e.HasLook, byteLook(e.Look))
	w.putIf(!w.layout.SteppedMoves, pk.Boolean(e.OnGround))

	switch {
	case !e.HasLook:
		return "rel_entity_move"
	case !e.HasPos:
		return "entity_look"
	}
	return "entity_move_look"
}

func (w *writer) teleport(e *event.Teleport) string {
	w.put(pk.VarInt(e.ID), doubles(e.Pos))
	if w.layout.TeleportVelocity {
		w.put(doubles(e.Vel), floatLook(e.Look), pk.Int(e.Relative))
	} else {
		w.refuse(e.Vel != event.Vec{}, "a velocity")
		w.refuse(e.Relative != 0, "relative parts")
		w.put(byteLook(e.Look))
	}
	w.put(pk.Boolean(e.OnGround))
	return "entity_teleport"
}

func (w *writer) sync(e *event.Sync) string {
	const kindPosition, kindPath = pk.VarInt(0), pk.VarInt(1)
	w.put(pk.VarInt(e.ID))
	switch {
	case !w.layout.SteppedMoves:
		w.refuse(len(e.Steps) > 0, "steps")
		w.put(doubles(e.Pos), doubles(event.Vec{}))
	case len(e.Steps) == 0:
		w.put(kindPosition, doubles(e.Pos))
	default:
		w.put(kindPath, pk.VarInt(len(e.Steps)))
		for _, step := range e.Steps {
			w.put(doubles(step.Pos), pk.VarInt(step.Ticks))
		}
	}
	w.put(floatLook(e.Look), pk.Boolean(e.OnGround))
	return "sync_entity_position"
}

func (w *writer) cartPath(e *event.CartPath) string {
	w.put(pk.VarInt(e.ID), pk.VarInt(len(e.Steps)))
	for _, step := range e.Steps {
		w.put(doubles(step.Pos), doubles(step.Vel), byteLook(step.Look), pk.Float(step.Weight))
	}
	return "move_minecart"
}
