package clip_test

import (
	"reflect"
	"testing"
	"time"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/app/clip"
	"ticktap/internal/helper/mcencode"
	"ticktap/model/event"
	"ticktap/replay"
	"ticktap/replay/record"
)

func TestAClipKeepsHeadsPosesAndEquipmentFromLongBefore(t *testing.T) {
	p := withSecrets(t, record.Minecraft)
	encoder := mcencode.New(protocol.Newest())
	prelude, err := encoder.Prelude(mcencode.Greeting{Login: event.Login{Name: "Walker"}})
	must(t, err)
	for _, packet := range prelude {
		p.add(record.Binary, packet.Dir, packet.Data)
	}
	for _, e := range []event.Event{
		&event.Join{ID: 1, Dimension: "minecraft:overworld"},
		&event.Spawn{ID: 2, Type: &event.EntityType{Name: "armor_stand"}},
		&event.Metadata{ID: 2, Set: event.FieldRightLegPose, StandPose: event.StandPose{RightLeg: event.Vec{40}}},
		&event.Equipment{ID: 2, Items: []event.Equipped{{Slot: 5, Item: "stone"}, {Item: "granite"}}},
		&event.Equipment{ID: 2, Items: []event.Equipped{{Item: "stone"}}},
		&event.Spawn{ID: 3, Type: &event.EntityType{Name: "zombie"}},
		&event.HeadTurn{ID: 3, Yaw: 45},
	} {
		data, err := encoder.Encode(record.ToClient, e)
		must(t, err)
		p.add(record.Binary, record.ToClient, data)
	}
	p.now += time.Minute
	p.add(record.Close, record.ToClient, nil)
	must(t, p.log.Finish())

	from := p.now - time.Second
	out, _ := cut(t, p.log, replay.Options{}, clip.Window{From: from, To: p.now}, clip.Redact)
	world := played(t, out, replay.Options{}, from).Connections()[0].World
	stand, _ := world.Entity("2")
	zombie, _ := world.Entity("3")
	want := []event.Equipped{{Item: "stone"}, {Slot: 5, Item: "stone"}}
	if stand.Equipment == nil || !reflect.DeepEqual(stand.Equipment.Items, want) {
		t.Fatalf("the stand has %+v, want %v", stand.Equipment, want)
	}
	if leg := stand.Stand.Pose.RightLeg; leg != (event.Vec{40}) || zombie.HeadYaw.Value != 45 {
		t.Errorf("the leg is at %v and the head at %v, want 40 and 45", leg, zombie.HeadYaw)
	}
}
