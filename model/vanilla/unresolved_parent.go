package vanilla

import (
	"fmt"
	"slices"
	"strconv"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

const (
	// repairTicks is how long a later list may take once rider and vehicle both exist.
	// The game's own comes in the same bundle.
	repairTicks = 3
	// vehicleTicks is how long a rider may wait for its vehicle's spawn.
	vehicleTicks = 20
	// reseatTicks is how long a plugin may take to seat its display on a vehicle that was spawned anew.
	reseatTicks = 8
	// maxWishes bounds the rides that wait. The oldest go first.
	maxWishes = 4096
)

// wish is a ride that the server asked for and the client didn't make.
type wish struct {
	rider, vehicle int32
	packet         int
	// since is the tick at which the last of the two appeared, or the list came.
	since int64
	// early is true if the list came before the vehicle.
	early, cycle, reported bool
	// bereft is a display's ride on a vehicle that was removed. It only counts if the vehicle comes back.
	bereft bool
}

// noteWishes replaces the unmade rides on a vehicle, after its list has been applied.
func (w *World) noteWishes(p *event.Packet, m *event.Passengers) {
	vehicle := w.byID[m.ID]
	var renewed []wish
	for _, id := range m.Riders {
		rider := w.byID[id]
		if rider != nil && vehicle != nil && rider.vehicle == vehicle || id == 0 || w.unsure || len(renewed) == maxWishes {
			continue
		}
		next := wish{rider: id, vehicle: m.ID, packet: p.Number, since: w.clock.count, early: vehicle == nil, cycle: rider != nil && vehicle != nil}
		// A list that is sent again and again doesn't restart the wait.
		if i := slices.IndexFunc(w.wishes, func(old wish) bool { return old.rider == id && old.vehicle == m.ID }); i >= 0 {
			next.since, next.reported = w.wishes[i].since, w.wishes[i].reported
		}
		renewed = append(renewed, next)
	}
	w.dropWishes(func(old wish) bool { return old.vehicle == m.ID || slices.Contains(m.Riders, old.rider) })
	w.addWishes(renewed...)
}

func (w *World) addWishes(more ...wish) {
	w.wishes = append(w.wishes, more...)
	if extra := len(w.wishes) - maxWishes; extra > 0 {
		w.wishes = slices.Delete(w.wishes, 0, extra)
	}
}

func (w *World) dropWishes(drop func(wish) bool) {
	w.wishes = slices.DeleteFunc(w.wishes, drop)
}

// wishSpawned restarts the wait of the rides that a new entity takes part in.
func (w *World) wishSpawned(id int32) {
	for i := range w.wishes {
		if r := &w.wishes[i]; r.rider == id || r.vehicle == id {
			r.since = w.clock.count
			if r.reported && r.vehicle == id && !r.bereft {
				r.reported = false
				w.wishWasEarly(r)
			}
		}
	}
}

func (w *World) wishWasEarly(r *wish) {
	if f := w.ledger.Amend(rule.UnresolvedParent, strconv.Itoa(int(r.vehicle))); f != nil {
		f.Message = fmt.Sprintf("entity %d was left behind: its vehicle %d came too late", r.rider, r.vehicle)
	}
}

// tickWishes counts the riders that are left behind. One that was never spawned is nobody's loss.
func (w *World) tickWishes() {
	for i := range w.wishes {
		r := &w.wishes[i]
		rider, vehicle := w.byID[r.rider], w.byID[r.vehicle]
		patience := int64(repairTicks)
		if vehicle == nil {
			patience = vehicleTicks
		} else if r.bereft {
			patience = reseatTicks
		}
		if r.bereft && (vehicle == nil || rider == nil || rider.bereaved.packet == 0 || !(rider.display.values.viewRange > 0)) {
			r.since = w.clock.count
			continue
		}
		if rider == nil || !r.reported && w.clock.count-r.since < patience {
			continue
		}
		w.ledger.Counters.Unresolved++
		rider.wished, rider.wishedAt = r.vehicle, w.clock.count+1
		if !r.reported {
			r.reported = true
			w.ledger.Counters.Unresolved += int(patience) - 1
			w.leftBehind(r, rider, vehicle)
		}
	}
}

func (w *World) leftBehind(r *wish, rider, vehicle *entity) {
	group := strconv.Itoa(int(r.vehicle))
	w.ledger.Raise(model.Sighting{Rule: rule.UnresolvedParent, Group: group, Entity: rider.key, At: w.clock.last, Packets: [3]int{r.packet}})
	f := w.ledger.Amend(rule.UnresolvedParent, group)
	if f == nil || f.Entity != rider.key {
		return
	}
	f.Fix = "Send the passenger list after both spawns, in the same bundle, and again whenever either is spawned for a viewer (PlayerTrackEntityEvent)."
	switch {
	case r.cycle:
		f.Message = fmt.Sprintf("the client refused to seat %s on %s: that would form a cycle, or the vehicle takes no riders", rider.title(), vehicle.title())
		if stackDepth(vehicle)+stackHeight(rider) > maxStack {
			f.Message = fmt.Sprintf("%s is not shown on %s: the stack is past ticktap's limit of %d riders", rider.title(), vehicle.title(), maxStack)
			f.Fix = "Seat fewer entities on top of each other."
			break
		}
		f.Fix = "Don't list an entity as a passenger of itself, of its own rider, or of a marker."
	case vehicle == nil:
		f.Message = fmt.Sprintf("%s is left behind: its vehicle %d never came", rider.title(), r.vehicle)
	case r.bereft:
		f.Message = fmt.Sprintf("%s is left behind: its vehicle, %s, was spawned anew with no passenger list", rider.title(), vehicle.title())
	case r.early:
		f.Message = fmt.Sprintf("%s is left behind: the passenger list came before its vehicle, %s, and was never sent again", rider.title(), vehicle.title())
	default:
		f.Message = fmt.Sprintf("%s is left behind: the passenger list of %s came before its own spawn, and was never sent again", rider.title(), vehicle.title())
	}
}
