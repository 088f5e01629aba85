package vanilla

import (
	"slices"

	"ticktap/model/event"
)

// maxStack bounds a stack of riders. Plugins build stacks of a few dozen.
const maxStack = 512

// passengers replaces a vehicle's riders. As in the client, ids that aren't
// known yet are skipped and never tried again.
func (w *World) passengers(p *event.Packet, m *event.Passengers) {
	defer w.noteWishes(p, m)
	vehicle := w.byID[m.ID]
	if vehicle == nil {
		return
	}
	vehicle.traffic.Add(p.Bytes)
	w.noteDrops(p, vehicle, m.Riders)
	w.eject(vehicle)
	for _, id := range m.Riders {
		rider := w.byID[id]
		if rider == nil || rider.vehicle == vehicle || !canRide(rider, vehicle) {
			continue
		}
		w.dismount(rider)
		rider.vehicle, vehicle.riders = vehicle, append(vehicle.riders, rider)
		rider.mountPacket, rider.bereaved, rider.trail = p.Number, bereavement{}, trail{}
	}
	w.wake(vehicle)
	w.checkSteering()
}

func canRide(rider, vehicle *entity) bool {
	depth := 0
	for v := vehicle; v != nil; v = v.vehicle {
		if depth++; v == rider {
			return false
		}
	}
	return vehicle.kind.Name != "marker" && depth+stackHeight(rider) <= maxStack
}

func stackDepth(e *entity) (depth int) {
	for ; e != nil; e = e.vehicle {
		depth++
	}
	return depth
}

func stackHeight(e *entity) int {
	above := 0
	for _, rider := range e.riders {
		above = max(above, stackHeight(rider))
	}
	return above + 1
}

// eject leaves a vehicle's riders where they are.
func (w *World) eject(vehicle *entity) {
	for _, rider := range vehicle.riders {
		rider.vehicle = nil
		w.wake(rider)
	}
	clear(vehicle.riders)
	vehicle.riders = vehicle.riders[:0]
}

func (w *World) dismount(rider *entity) {
	if v := rider.vehicle; v != nil {
		v.riders = slices.DeleteFunc(v.riders, func(e *entity) bool { return e == rider })
		rider.vehicle = nil
		w.wake(v)
	}
}
