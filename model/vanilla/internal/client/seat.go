package client

import (
	"strings"

	"ticktap/model/event"
)

// mount is how a type carries riders and rides, from 1.20.2 on.
type mount struct {
	// up and ahead place the seat. With up at 0 it is on top of the entity.
	up, ahead float64
	// sits is how far above its feet the entity touches a seat.
	sits float64
}

var mounts = map[string]mount{
	"allay": {sits: -0.04}, "bogged": {sits: 0.7}, "cat": {up: 0.5125}, "chicken": {up: 0.7, ahead: -0.1},
	"cow": {up: 1.36875}, "donkey": {up: 1.1125}, "drowned": {up: 2.0125, sits: 0.7},
	"elder_guardian": {up: 2.350625}, "ender_dragon": {up: 3}, "enderman": {up: 2.80625}, "endermite": {up: 0.2375},
	"evoker": {up: 2, sits: 0.6}, "fox": {up: 0.6375, ahead: -0.25}, "frog": {up: 0.375, ahead: -0.25},
	"ghast": {up: 4.0625, sits: -0.5}, "giant": {sits: 3.75}, "goat": {up: 1.1125}, "guardian": {up: 0.975},
	"hoglin": {up: 1.49375}, "horse": {up: 1.44375}, "husk": {up: 2.075, sits: 0.7},
	"illusioner": {up: 2, sits: 0.6}, "llama": {up: 1.37, ahead: -0.3}, "mannequin": {sits: 0.6},
	"mooshroom": {up: 1.36875}, "mule": {up: 1.2125}, "ocelot": {up: 0.6375}, "parrot": {up: 0.4625},
	"phantom": {up: 0.3375, sits: 0.125}, "pig": {up: 0.86875}, "piglin": {up: 2.0125, sits: 0.7},
	"piglin_brute": {up: 2.0125, sits: 0.7}, "pillager": {up: 2, sits: 0.6}, "player": {sits: 0.6},
	"ravager": {up: 2.2625, ahead: -0.0625}, "sheep": {up: 1.2375}, "silverfish": {up: 0.2375},
	"skeleton": {sits: 0.7}, "skeleton_horse": {up: 1.31875}, "sniffer": {up: 2.09375}, "spider": {up: 0.765},
	"stray": {sits: 0.7}, "trader_llama": {up: 1.37, ahead: -0.3}, "turtle": {up: 0.55625, ahead: -0.25},
	"vex": {up: 0.7375, sits: -0.04}, "vindicator": {up: 2, sits: 0.6}, "warden": {up: 3.15}, "witch": {up: 2.2625},
	"wither_skeleton": {sits: 0.875}, "wolf": {up: 0.81875, ahead: -0.0625}, "zoglin": {up: 1.49375},
	"zombie": {up: 2.0125, sits: 0.7}, "zombie_horse": {up: 1.31875}, "zombie_villager": {up: 2.125, sits: 0.7},
	"zombified_piglin": {up: 2, sits: 0.7},
}

const (
	// lowSeat is the seat of a boat or minecart, and raftSeat that of a raft.
	lowSeat, raftSeat = 0.1875, 0.5
	// Two riders of a boat sit ahead of and behind its middle.
	bowSeat, sternSeat = 0.2, -0.6
	// Before attachment points, a rider sat at a share of the vehicle's height, and a player lower.
	oldSeatShare, oldPlayerSits = 0.75, 0.35

	crouching, crouchHeight = 5, 1.5
)

func mountOf(t *event.EntityType, c Class) mount {
	switch {
	case c == Boat && strings.HasSuffix(t.Name, "raft"):
		return mount{up: raftSeat}
	case c == Boat || c == Minecart:
		return mount{up: lowSeat}
	}
	return mounts[t.Name]
}

// size is the entity's scale against a grown one of its type.
func (e *Entity) size() float64 {
	switch {
	case e.marker:
		return 0
	case e.baby:
		return 0.5
	}
	return 1
}

// Crouches reports whether e is sneaking.
func (e *Entity) Crouches() bool { return e.stance == crouching }

func (e *Entity) height() float64 {
	if e.Crouches() && e.IsPlayer() {
		return crouchHeight
	}
	return e.Kind.Height * e.size()
}

// seat returns the offset of a rider from its vehicle.
func (w *World) seat(vehicle, rider *Entity) event.Vec {
	var offset event.Vec
	switch {
	case !w.Is.seatPoints:
		offset[1] = oldSeatShare * vehicle.height()
		if rider.IsPlayer() {
			offset[1] -= oldPlayerSits
		}
	case vehicle.mount.up == 0:
		offset[1] = vehicle.height() - rider.mount.sits*rider.size()
	default:
		offset[1] = vehicle.mount.up*vehicle.size() - rider.mount.sits*rider.size()
		offset[2] = vehicle.mount.ahead * vehicle.size()
	}
	if vehicle.Class == Boat && len(vehicle.Riders) > 1 {
		offset[2] = sternSeat
		if vehicle.Riders[0] == rider {
			offset[2] = bowSeat
		}
	}
	return turnByYaw(offset, vehicle.Pose.Yaw)
}
