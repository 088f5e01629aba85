package mcencode

import (
	pk "github.com/Tnze/go-mc/net/packet"

	"ticktap/model/event"
)

func (w *writer) playerTeleport(e *event.PlayerTeleport) string {
	if w.layout.TeleportVelocity {
		w.put(pk.VarInt(e.TeleportID), doubles(e.Pos), doubles(e.Vel), floatLook(e.Look), pk.Int(e.Relative))
	} else {
		w.refuse(e.Vel != event.Vec{} || e.Relative >= event.RelativeVelX, "a velocity")
		w.put(doubles(e.Pos), floatLook(e.Look), pk.UnsignedByte(e.Relative), pk.VarInt(e.TeleportID))
	}
	return "position"
}

func (w *writer) playerTurn(e *event.PlayerTurn) string {
	if w.layout.RelativeRotation {
		w.refuse(e.Relative&^(event.RelativeYaw|event.RelativePitch) != 0, "relative parts other than angles")
		w.put(pk.Float(e.Yaw), pk.Boolean(e.Relative&event.RelativeYaw != 0))
		w.put(pk.Float(e.Pitch), pk.Boolean(e.Relative&event.RelativePitch != 0))
	} else {
		w.refuse(e.Relative != 0, "relative parts")
		w.put(floatLook(e.Look))
	}
	return "player_rotation"
}

func (w *writer) confirm(e *event.Confirm) string {
	w.put(pk.VarInt(e.TeleportID))
	if w.layout.ConfirmPosition {
		w.refuse(!e.HasPos, "a confirmation without a position")
		w.put(doubles(e.Pos), floatLook(e.Look))
	} else {
		w.refuse(e.HasPos, "a position")
	}
	return "teleport_confirm"
}

func (w *writer) playerMove(e *event.PlayerMove) string {
	w.putIf(e.HasPos, doubles(e.Pos))
	w.putIf(e.HasLook, floatLook(e.Look))
	w.put(pk.Boolean(e.OnGround))
	switch {
	case e.HasPos && e.HasLook:
		return "position_look"
	case e.HasPos:
		return "position"
	case e.HasLook:
		return "look"
	}
	return "flying"
}

func (w *writer) vehicleMove(e *event.VehicleMove, hasGround bool) string {
	w.refuse(e.OnGround && !hasGround, "the ground flag")
	w.put(doubles(e.Pos), floatLook(e.Look))
	w.putIf(hasGround, pk.Boolean(e.OnGround))
	return "vehicle_move"
}

func (w *writer) command(e *event.Command) string {
	w.put(pk.String(e.Name))
	// A time, a salt, no signatures, and no messages seen out of the last 20.
	w.putIf(!w.layout.UnsignedCommands, pk.Long(0), pk.Long(0), pk.VarInt(0), pk.VarInt(0), pk.NewFixedBitSet(20))
	return "chat_command"
}
