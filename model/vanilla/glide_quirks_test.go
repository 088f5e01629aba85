package vanilla

import (
	"math"
	"testing"

	"ticktap/model/event"
)

const walker = 3

func (s *scene) expectLook(id int32, yaw, pitch float64) {
	s.Helper()
	if e := s.entity(id); math.Abs(e.Yaw.Value-yaw) > 1e-4 || math.Abs(e.Pitch.Value-pitch) > 1e-4 {
		s.Errorf("at %v, protocol %d has yaw %v and pitch %v, want %v and %v", s.now, s.world.Status().Protocol, e.Yaw.Value, e.Pitch.Value, yaw, pitch)
	}
}

func newWalkerScene(t *testing.T, protocol int) *scene {
	s := newScene(t, protocol)
	s.spawn(walker, "pig", vec{})
	s.ticks(2)
	return s
}

func TestSnapShiftsARunningGlide(t *testing.T) {
	for protocol, x := range map[int]float64{769: 6, 770: 104, 777: 104} {
		s := newWalkerScene(t, protocol)
		s.move(walker, 6)
		s.ticks(1)
		s.server(&event.Sync{ID: walker, Pos: vec{100}})
		s.ticks(5)
		s.expect("drawn", s.entity(walker).Drawn, vec{x})
	}
}

func TestRideShiftsARunningGlide(t *testing.T) {
	for protocol, want := range map[int]vec{769: {6}, 770: {4, 0, 10}, 777: {4, 0, 10}} {
		s := newWalkerScene(t, protocol)
		s.spawn(prop, "block_display", vec{0, 0, 10})
		s.move(walker, 6)
		s.mount(prop, walker)
		s.ticks(1)
		s.mount(prop)
		s.ticks(5)
		s.expect("drawn", s.entity(walker).Drawn, want)
	}
}

func TestRepeatedTargetSnapsAtDurationZero(t *testing.T) {
	for duration, x := range map[int32]float64{0: 10, 1: 1.2} {
		s := newShowcase(t, 773)
		s.glide(prop, 10)
		s.teleport(prop, vec{10})
		s.ticks(2)
		s.glide(prop, duration)
		s.teleport(prop, vec{10})
		s.expect("drawn", s.entity(prop).Drawn, vec{x})
	}
}

func TestPitchIsClamped(t *testing.T) {
	// The first frame is a fifth of the way through the first of three ticks.
	for protocol, want := range map[int]struct{ first, last float64 }{767: {9, 135}, 768: {9, 90}, 769: {9, 90}, 770: {6, 90}, 777: {6, 90}} {
		s := newWalkerScene(t, protocol)
		s.server(&event.Teleport{ID: walker, Look: event.Look{Pitch: 135}})
		s.ticks(1)
		s.expectLook(walker, 0, want.first)
		s.ticks(5)
		s.expectLook(walker, 0, want.last)
	}
}

func TestRelativeAnglesInMidGlide(t *testing.T) {
	for protocol, yaw := range map[int]float64{768: 40, 770: 100} {
		s := newWalkerScene(t, protocol)
		s.server(&event.Teleport{ID: walker, Look: event.Look{Yaw: 90}})
		s.ticks(1)
		s.server(&event.Teleport{ID: walker, Look: event.Look{Yaw: 10}, Relative: event.RelativeYaw})
		s.ticks(5)
		s.expectLook(walker, yaw, 0)
	}
}

func TestFirstPathTurnsFromZero(t *testing.T) {
	s := newScene(t, 777)
	look := event.Look{Yaw: 80}
	s.server(&event.Spawn{ID: walker, Type: kinds["pig"], Look: look})
	for i, yaw := range []float64{48, 80} {
		x := float64(2 * i)
		s.server(&event.Sync{ID: walker, Pos: vec{x + 2}, Look: look, Steps: []event.PathStep{{Pos: vec{x + 1}, Ticks: 1}, {Pos: vec{x + 2}, Ticks: 1}}})
		s.ticks(2)
		s.expectLook(walker, yaw, 0)
		s.ticks(5)
	}
}

func TestOldDisplayTurnsAtOnce(t *testing.T) {
	for protocol, yaw := range map[int]float64{762: 90, 763: 90, 764: 0} {
		s := newShowcase(t, protocol)
		s.server(&event.Teleport{ID: prop, Look: event.Look{Yaw: 90}})
		s.expectLook(prop, yaw, 0)
	}
}

func TestOldDisplayLandsAtOnceBeforeItsFirstTick(t *testing.T) {
	for ticks, x := range []float64{5, 1} {
		s := newScene(t, 763)
		s.spawn(prop, "block_display", vec{})
		s.ticks(ticks)
		s.teleport(prop, vec{5})
		s.expect("drawn", s.entity(prop).Drawn, vec{x})
	}
}
