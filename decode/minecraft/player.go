package minecraft

// This file reads the packets that concern the local player.

import (
	"bytes"

	"ticktap/model/event"
)

// The flags that the client heeds, with and without a velocity in the packet.
const (
	anyRelative  = event.RelativeTurnVel<<1 - 1
	poseRelative = event.RelativePitch<<1 - 1
)

func (d *Decoder) playerTeleport() {
	r := &d.r
	if d.layout.TeleportVelocity {
		d.finish(&event.PlayerTeleport{
			TeleportID: r.varInt(), Pos: r.vec(), Vel: r.vec(), Look: r.floatLook(),
			Relative: event.Relative(r.u32()) & anyRelative,
		})
		return
	}
	e := &event.PlayerTeleport{Pos: r.vec(), Look: r.floatLook(), Relative: event.Relative(r.u8()) & poseRelative}
	if d.layout.FixedPoint {
		d.world.teleport.begin(e)
	} else {
		e.TeleportID = r.varInt()
	}
	if d.layout.TeleportDismount {
		r.bool() // the passenger list that follows says the same
	}
	d.finish(e)
}

func (d *Decoder) playerTurn() {
	r, e := &d.r, &event.PlayerTurn{}
	e.Yaw = r.f32()
	if d.layout.RelativeRotation && r.bool() {
		e.Relative |= event.RelativeYaw
	}
	e.Pitch = r.f32()
	if d.layout.RelativeRotation && r.bool() {
		e.Relative |= event.RelativePitch
	}
	d.finish(e)
}

func (d *Decoder) confirm() {
	r := &d.r
	e := &event.Confirm{TeleportID: r.varInt(), HasPos: d.layout.ConfirmPosition}
	if e.HasPos {
		e.Pos, e.Look = r.vec(), r.floatLook()
	}
	d.finish(e)
}

func (d *Decoder) playerMove(hasPos, hasLook bool) {
	r, e := &d.r, &d.out.playerMove
	*e = event.PlayerMove{HasPos: hasPos, HasLook: hasLook}
	if hasPos {
		e.Pos = r.vec()
	}
	if hasLook {
		e.Look = r.floatLook()
	}
	if e.OnGround = r.u8()&1 != 0; d.world.teleport.waiting && !r.failed() {
		d.confirmBy(e)
	}
	d.finish(e)
}

func (d *Decoder) vehicleMove() {
	r := &d.r
	e := &event.VehicleMove{Pos: r.vec(), Look: r.floatLook()}
	if d.layout.VehicleGround && d.out.packet.FromClient {
		e.OnGround = r.bool()
	}
	d.finish(e)
}

func (d *Decoder) tickEnd() { d.finish(&event.TickEnd{}) }

func (d *Decoder) command() {
	name, _, _ := bytes.Cut(d.r.bytes(), []byte(" "))
	d.finishEarly(&event.Command{Name: clip(string(name))})
}
