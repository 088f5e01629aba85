package vanilla

import (
	"testing"
	"time"

	"github.com/google/uuid"

	"ticktap/model/event"
)

func TestSeats(t *testing.T) {
	for _, c := range []struct {
		protocol       int
		vehicle, rider string
		up             float64
	}{
		{763, "pig", "text_display", 0.675}, {763, "pig", "player", 0.325},
		{764, "pig", "text_display", 0.86875}, {775, "pig", "player", 0.26875}, {775, "player", "text_display", 1.8},
		{775, "armor_stand", "text_display", 1.975}, {775, "minecart", "zombie", -0.5125}, {775, "item_display", "text_display", 0},
	} {
		s := newScene(t, c.protocol)
		s.spawn(2, c.vehicle, vec{5, 64, 0})
		s.spawn(3, c.rider, vec{})
		s.mount(2, 3)
		s.ticks(2)
		s.expect(c.rider+" on "+c.vehicle, s.entity(3).Drawn, vec{5, 64 + c.up, 0})
	}
}

func TestTwoInABoatTurnWithIt(t *testing.T) {
	s := newScene(t, 775)
	s.server(&event.Spawn{ID: 2, Type: &event.EntityType{Name: "oak_boat"}, Look: event.Look{Yaw: 90}})
	s.spawn(3, "item_display", vec{})
	s.spawn(4, "item_display", vec{})
	s.mount(2, 3, 4)
	s.ticks(2)
	s.expect("the bow", s.entity(3).Drawn, vec{-0.2, 0.1875, 0})
	s.expect("the stern", s.entity(4).Drawn, vec{0.6, 0.1875, 0})
}

func TestRiderFollowsAndIsLeftBehind(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "pig", vec{})
	s.spawn(3, "text_display", vec{9, 9, 9})
	s.mount(2, 3)
	s.ticks(3)
	s.move(2, 3)
	s.teleport(3, vec{7, 7, 7})
	s.expect("predicted", s.entity(3).Predicted, vec{4, 0.86875, 0})
	s.expectPath(3, 1, 2)
	s.server(&event.Remove{IDs: []int32{2}})
	s.expectPath(3, 2, 2)
	if e := s.entity(3); e.Parent != "" || e.Wire.Vec != (vec{7, 7, 7}) {
		t.Errorf("%+v", e)
	}
}

func TestListsThatTheClientRefuses(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "pig", vec{})
	s.mount(2, 3)
	s.spawn(3, "pig", vec{})
	if got := s.entity(3).Parent; got != "" {
		t.Errorf("a rider that came after its list rides %q", got)
	}
	s.mount(2, 3)
	s.mount(3, 2)
	if s.entity(3).Parent != "2" || s.entity(2).Parent != "" {
		t.Error("a cycle was accepted")
	}
}

func TestDimensions(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "pig", vec{})
	s.server(&event.Respawn{Dimension: "overworld"})
	s.expectEntities(2)
	s.server(&event.Respawn{Dimension: "the_nether"})
	s.expectEntities(1)
	if e := s.entity(me); !e.Local || e.Label != "Walker" || e.Drawn.Known {
		t.Errorf("%+v", e)
	}
	s.server(&event.Reconfigure{})
	s.expectEntities(0)
}

func TestPickup(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "item", vec{})
	s.spawn(3, "experience_orb", vec{})
	s.server(&event.Metadata{ID: 2, Set: event.FieldItem, Content: "apple", Count: 3})
	s.server(&event.Pickup{ID: 2, Count: 2}, &event.Pickup{ID: 3, Count: 1})
	s.expectEntities(3)
	s.server(&event.Pickup{ID: 2, Count: 1})
	s.expectEntities(2)
}

func TestPlayerNeedsItsListEntry(t *testing.T) {
	s := newScene(t, 769)
	s.server(&event.PlayerList{Players: []event.Profile{{UUID: uuid.UUID{7}, Name: "Runner"}}})
	s.server(&event.Spawn{ID: 2, UUID: uuid.UUID{7}, Type: playerType}, &event.Spawn{ID: 3, UUID: uuid.UUID{8}, Type: playerType})
	s.expectEntities(2)
	if e := s.entity(2); e.Label != "Runner" || e.UUID != "07000000-0000-0000-0000-000000000000" {
		t.Errorf("%+v", e)
	}
}

func TestEntitiesOutsideLoadedChunksWait(t *testing.T) {
	s := newScene(t, 769)
	s.server(&event.Chunk{X: 0, Z: 0, Loaded: true})
	s.spawn(2, "pig", vec{-9, 0, 1})
	s.move(2, 3)
	s.expectPath(2, -9, -9)
	s.server(&event.Chunk{X: -1, Z: 0, Loaded: true})
	s.expectPath(2, -8, -7, -6)
}

func TestFrozenWorldMovesOnlyPlayers(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "pig", vec{})
	s.spawn(3, "player", vec{})
	s.server(&event.TickRate{Rate: 20, Frozen: true})
	s.move(2, 3)
	s.move(3, 3)
	s.expectPath(3, 1, 2, 3)
	s.server(&event.TickStep{Ticks: 1})
	s.expectPath(2, 1, 1)
}

func TestSlowTickRate(t *testing.T) {
	s := newScene(t, 769)
	s.server(&event.TickRate{Rate: 10})
	s.spawn(2, "pig", vec{})
	s.move(2, 3)
	s.expectPath(2, 0, 1, 1, 2)
}

func TestTicksFallOnTheClientsPackets(t *testing.T) {
	for protocol, beat := range map[int]event.Event{769: &event.TickEnd{}, 767: &event.PlayerMove{HasLook: true}} {
		s := newScene(t, protocol)
		s.wait(20 * time.Millisecond)
		s.client(beat)
		s.spawn(2, "pig", vec{})
		s.move(2, 3)
		s.wait(55 * time.Millisecond)
		s.expect("drawn before the late tick", s.entity(2).Drawn, vec{})
		s.client(beat)
		s.wait(10 * time.Millisecond)
		s.expect("drawn", s.entity(2).Drawn, vec{0.2})
	}
}

func TestLocalPlayerIsDrawnBetweenItsReports(t *testing.T) {
	for _, protocol := range []int{767, 769} {
		s := newScene(t, protocol)
		for i := 1; i <= 3; i++ {
			s.ticks(1)
			s.client(&event.PlayerMove{HasPos: true, Pos: vec{0.25 * float64(i)}})
			if protocol >= 768 {
				s.client(&event.TickEnd{})
			}
		}
		s.wait(normalTick / 2)
		e := s.entity(me)
		s.expect("drawn", e.Drawn, vec{0.625})
		s.expect("predicted", e.Predicted, vec{1})
		s.server(&event.PlayerTeleport{TeleportID: 2, Pos: vec{0, 10, 0}, Relative: event.RelativeX})
		s.expect("drawn after a teleport", s.entity(me).Drawn, vec{0.75, 10, 0})
	}
}

func TestSteeredVehicleIgnoresTheServer(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "oak_boat", vec{})
	s.mount(2, me)
	s.client(&event.TickEnd{})
	s.ticks(1)
	s.client(&event.VehicleMove{Pos: vec{1}}, &event.TickEnd{})
	s.move(2, 5)
	s.ticks(1)
	s.expect("the player", s.entity(me).Drawn, vec{1, 0.1875 - 0.6, 0})
	s.mount(2)
	s.move(2, 1)
	s.expect("the boat, from the base that it kept", s.entity(2).Wire, vec{6})
}

func TestReplayModMovesTheLocalPlayer(t *testing.T) {
	s := newSceneWith(t, 763, Options{ReplayMod: true})
	s.spawn(me, "player", vec{4})
	for range 2 {
		s.ticks(1)
		s.move(me, 0.25)
	}
	s.wait(normalTick / 2)
	s.expect("drawn", s.entity(me).Drawn, vec{4.375})
}

func TestPositionsReturnAfterAGap(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "pig", vec{})
	s.world.Forget()
	s.move(2, 1)
	if e := s.entity(2); e.Wire.Known || e.Drawn.Known || e.Predicted.Known {
		t.Errorf("%+v", e)
	}
	s.server(&event.Sync{ID: 2, Pos: vec{8}})
	s.expect("drawn", s.entity(2).Drawn, vec{8})
}
