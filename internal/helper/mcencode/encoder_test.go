package mcencode_test

import (
	"fmt"
	"strings"
	"testing"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/helper/mcencode"
	"ticktap/model/event"
	"ticktap/replay/record"
)

func encode(number int, dir record.Dir, e event.Event) ([]byte, error) {
	v, _ := protocol.Lookup(number)
	return mcencode.New(v).Encode(dir, e)
}

// Round trips can't catch a mistake that the decoder shares.
func TestKnownBytes(t *testing.T) {
	for _, c := range []struct {
		protocol int
		event    event.Event
		want     string
	}{
		// These two vectors are as npm minecraft-protocol packs them.
		{773, &event.Velocity{ID: 1, Vel: event.Vec{1, 0, -1}}, "63 01 f1 ff 00 00 ff ff"},
		{773, &event.Velocity{ID: 1, Vel: event.Vec{0, 10, 0}}, "63 01 fe ff 7f ff ff f9 02"},
		{776, &event.Move{ID: 1, HasLook: true, Look: event.Look{Yaw: 90, Pitch: -45}, OnGround: true}, "38 01 40 e0 01"},
		{777, &event.Move{ID: 1, HasLook: true, Look: event.Look{Yaw: 90, Pitch: -45}, OnGround: true}, "39 01 01 40 e0"},
		{777, &event.Move{ID: 1, HasPos: true, OnGround: true, Steps: []event.DeltaStep{{Delta: event.Delta{4096, 0, -1}, Ticks: 2}}}, "36 01 03 02 10 00 00 00 ff ff"},
		{763, &event.Chunk{X: 1, Z: 2}, "1e 00 00 00 01 00 00 00 02"},
		{764, &event.Chunk{X: 1, Z: 2}, "1f 00 00 00 02 00 00 00 01"},
	} {
		data, err := encode(c.protocol, record.ToClient, c.event)
		if got := fmt.Sprintf("% x", data); err != nil || got != c.want {
			t.Errorf("%d %+v: got %s, %v; want %s", c.protocol, c.event, got, err, c.want)
		}
	}
}

func TestRefusesWhatAVersionCannotSay(t *testing.T) {
	for _, c := range []struct {
		protocol int
		dir      record.Dir
		event    event.Event
		want     string
	}{
		{767, record.ToClient, &event.Sync{}, "no sync_entity_position packet"},
		{767, record.ToServer, &event.TickEnd{}, "no tick_end packet"},
		{767, record.ToClient, &event.Teleport{Relative: event.RelativeX}, "relative parts"},
		{776, record.ToClient, &event.Move{HasPos: true, Steps: make([]event.DeltaStep, 1)}, "steps"},
		{769, record.ToClient, &event.Move{HasPos: true, Delta: event.Delta{8 * event.DeltaScale}}, "8 blocks"},
		{769, record.ToClient, &event.Velocity{Vel: event.Vec{5}}, "speed"},
		{767, record.ToClient, &event.Spawn{Type: &event.EntityType{Name: "oak_boat"}}, `no entity type "oak_boat"`},
		{769, record.ToClient, &event.Metadata{Set: event.FieldScale}, "never spawned"},
		{769, record.ToServer, &event.Remove{}, "a client sends no such"},
		{769, record.ToClient, &event.Login{}, "a server sends no such"},
	} {
		if _, err := encode(c.protocol, c.dir, c.event); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d %+v: got error %v, want one with %q", c.protocol, c.event, err, c.want)
		}
	}
}
