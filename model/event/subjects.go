package event

import (
	"cmp"
	"strconv"
)

// Subjects returns the ids of the entities that e concerns. self is the local player's.
func Subjects(e Event, self string) []string {
	switch e := e.(type) {
	case *Spawn:
		return ids(e.ID)
	case *Move:
		return ids(e.ID)
	case *Teleport:
		return ids(e.ID)
	case *Sync:
		return ids(e.ID)
	case *CartPath:
		return ids(e.ID)
	case *Velocity:
		return ids(e.ID)
	case *HeadTurn:
		return ids(e.ID)
	case *Metadata:
		return ids(e.ID)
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
