// Package plant puts a marker in every string of every event and record, so that tests can look for it where it must not be.
// It finds the strings by reflection: a new field is planted without a change here.
package plant

import (
	"reflect"

	"ticktap/model/event"
)

// Events returns an empty event of each kind.
func Events() []event.Event {
	return []event.Event{
		&event.Handshake{}, &event.Login{}, &event.Join{}, &event.Respawn{}, &event.Reconfigure{}, &event.Bundle{},
		&event.GameTime{}, &event.TickRate{}, &event.TickStep{}, &event.TickEnd{}, &event.Chunk{}, &event.PlayerList{},
		&event.Probe{}, &event.Command{}, &event.Transfer{}, &event.Disconnect{}, &event.Spawn{}, &event.Move{},
		&event.Teleport{}, &event.Sync{}, &event.CartPath{}, &event.Velocity{}, &event.HeadTurn{}, &event.Passengers{},
		&event.Remove{}, &event.Pickup{}, &event.Metadata{}, &event.PlayerTeleport{}, &event.PlayerTurn{}, &event.Confirm{},
		&event.PlayerMove{}, &event.VehicleMove{}, &event.Equipment{}, &event.Trouble{},
		&event.Hello{}, &event.RoundTrip{}, &event.Snapshot{}, &event.Input{}, &event.Correction{}, &event.Logged{}, &event.Mark{},
		&event.Seen{},
	}
}

// Fill puts the marker in every empty string and in all bytes that pointer leads to, and returns pointer.
// An empty list or pointer gets an element first.
func Fill[P any](pointer P, marker string) P {
	fill(reflect.ValueOf(pointer), marker)
	return pointer
}

func fill(v reflect.Value, marker string) {
	switch v.Kind() {
	case reflect.String:
		if v.Len() == 0 {
			v.SetString(marker)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), marker)
		}
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		fill(v.Elem(), marker)
	case reflect.Slice, reflect.Array:
		fillList(v, marker)
	case reflect.Map, reflect.Interface:
		panic("plant: can't fill a " + v.Type().String())
	default: // a number
	}
}

func fillList(v reflect.Value, marker string) {
	length, isBytes := 1, v.Type().Elem().Kind() == reflect.Uint8
	if isBytes {
		length = len(marker)
	}
	if v.Kind() == reflect.Slice && v.Len() == 0 {
		v.Set(reflect.MakeSlice(v.Type(), length, length))
	}
	if isBytes {
		reflect.Copy(v, reflect.ValueOf(marker))
	}
	for i := range v.Len() {
		fill(v.Index(i), marker)
	}
}
