package client

import (
	"slices"

	"ticktap/model/event"
)

// MaxStack bounds a stack of riders. Plugins build stacks of a few dozen.
const MaxStack = 512

// passengers replaces a vehicle's riders. As in the client, ids that aren't
// known yet are skipped and never tried again.
func (w *World) passengers(p *event.Packet, m *event.Passengers) {
	vehicle := w.byID[m.ID]
	if vehicle == nil {
		return
	}
	vehicle.Traffic.Add(p.Bytes)
	w.eject(vehicle)
	for _, id := range m.Riders {
		rider := w.byID[id]
		if rider == nil || rider.Vehicle == vehicle || !canRide(rider, vehicle) {
			continue
		}
		w.dismount(rider)
		rider.Vehicle, vehicle.Riders = vehicle, append(vehicle.Riders, rider)
		rider.MountPacket = p.Number
	}
	w.wake(vehicle)
	w.checkSteering()
}

func canRide(rider, vehicle *Entity) bool {
	depth := 0
	for v := vehicle; v != nil; v = v.Vehicle {
		if depth++; v == rider {
			return false
		}
	}
	return vehicle.Kind.Name != "marker" && depth+StackHeight(rider) <= MaxStack
}

// StackDepth counts e and the vehicles under it.
func StackDepth(e *Entity) (depth int) {
	for ; e != nil; e = e.Vehicle {
		depth++
	}
	return depth
}

// StackHeight counts e and the longest chain of riders on it.
func StackHeight(e *Entity) int {
	above := 0
	for _, rider := range e.Riders {
		above = max(above, StackHeight(rider))
	}
	return above + 1
}

// eject leaves a vehicle's riders where they are.
func (w *World) eject(vehicle *Entity) {
	for _, rider := range vehicle.Riders {
		rider.Vehicle = nil
		w.wake(rider)
	}
	clear(vehicle.Riders)
	vehicle.Riders = vehicle.Riders[:0]
}

func (w *World) dismount(rider *Entity) {
	if v := rider.Vehicle; v != nil {
		v.Riders = slices.DeleteFunc(v.Riders, func(e *Entity) bool { return e == rider })
		rider.Vehicle = nil
		w.wake(v)
	}
}
