package event

import (
	"cmp"
	"strconv"
)

// Subject returns the id of a Minecraft event that concerns exactly one entity.
func Subject(e Event) (int32, bool) {
	switch e := e.(type) {
	case *Spawn:
		return e.ID, true
	case *Move:
		return e.ID, true
	case *Teleport:
		return e.ID, true
	case *Sync:
		return e.ID, true
	case *CartPath:
		return e.ID, true
	case *Velocity:
		return e.ID, true
	case *HeadTurn:
		return e.ID, true
	case *Equipment:
		return e.ID, true
	case *Metadata:
		return e.ID, true
	}
	return 0, false
}

// Subjects returns the ids of the entities that e concerns. self is the local player's.
func Subjects(e Event, self string) []string {
	if id, ok := Subject(e); ok {
		return ids(id)
	}
	switch e := e.(type) {
	case *Pickup:
		return ids(e.ID, e.Collector)
	case *Passengers:
		return append(ids(e.ID), ids(e.Riders...)...)
	case *Remove:
		return ids(e.IDs...)
	case *Join, *PlayerTeleport, *PlayerTurn, *PlayerMove, *VehicleMove, *Confirm, *Input:
		return []string{self}
	case *Correction:
		return []string{cmp.Or(e.ID, self)}
	case *Logged:
		return []string{self}
	case *Seen:
		all := make([]string, len(e.Entities))
		for i := range e.Entities {
			all[i] = e.Entities[i].ID
		}
		return all
	case *Snapshot:
		all := make([]string, 0, len(e.Entities)+len(e.Removed))
		for i := range e.Entities {
			all = append(all, e.Entities[i].ID)
		}
		return append(all, e.Removed...)
	}
	return nil
}

func ids(numbers ...int32) []string {
	all := make([]string, len(numbers))
	for i, n := range numbers {
		all[i] = strconv.Itoa(int(n))
	}
	return all
}
