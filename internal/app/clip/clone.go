package clip

import (
	"reflect"
	"slices"

	"ticktap/model/event"
)

// clone copies an event, for decoders reuse theirs. It is also the allow-list: any other kind
// gives nil, and stays out of a clip until it is added here.
func clone(e event.Event) event.Event {
	switch e := e.(type) {
	case *event.PlayerList:
		c := *e
		c.Players = slices.Clone(e.Players)
		return &c
	case *event.Move:
		c := *e
		c.Steps = slices.Clone(e.Steps)
		return &c
	case *event.Sync:
		c := *e
		c.Steps = slices.Clone(e.Steps)
		return &c
	case *event.CartPath:
		c := *e
		c.Steps = slices.Clone(e.Steps)
		return &c
	case *event.Passengers:
		c := *e
		c.Riders = slices.Clone(e.Riders)
		return &c
	case *event.Remove:
		c := *e
		c.IDs = slices.Clone(e.IDs)
		return &c
	case *event.Metadata:
		c := *e
		c.Mismatches = slices.Clone(e.Mismatches)
		return &c
	case *event.Equipment:
		c := *e
		c.Items, c.BadSlots = slices.Clone(e.Items), slices.Clone(e.BadSlots)
		return &c
	case *event.Snapshot:
		c := *e
		c.Entities, c.Removed = slices.Clone(e.Entities), slices.Clone(e.Removed)
		return &c
	case *event.Seen:
		c := *e
		c.Entities = slices.Clone(e.Entities)
		return &c
	case *event.Handshake, *event.Login, *event.Join, *event.Respawn, *event.Reconfigure, *event.Bundle,
		*event.GameTime, *event.TickRate, *event.TickStep, *event.TickEnd, *event.Chunk, *event.Probe,
		*event.Command, *event.Transfer, *event.Disconnect, *event.Spawn, *event.Teleport, *event.Velocity,
		*event.HeadTurn, *event.Pickup, *event.PlayerTeleport, *event.PlayerTurn, *event.Confirm, *event.PlayerMove,
		*event.VehicleMove, *event.Hello, *event.RoundTrip, *event.Input, *event.Correction, *event.Logged, *event.Mark:
		c := reflect.New(reflect.TypeOf(e).Elem())
		c.Elem().Set(reflect.ValueOf(e).Elem())
		flat, _ := reflect.TypeAssert[event.Event](c)
		return flat
	}
	return nil
}
