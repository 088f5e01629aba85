package vanilla

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

func TestBaseRoundsAsJavaDoes(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "pig", vec{-1.5 / 4096, 64.00001, 0})
	s.server(&event.Move{ID: 2, HasPos: true, Delta: event.Delta{3, 0, 0}})
	if got, want := s.entity(2).Wire.Vec, (vec{2.0 / 4096, 64.00001, 0}); got != want {
		t.Errorf("wire is %v, want %v", got, want)
	}
}

func TestTeleportSetsTheBaseOnlyBefore768(t *testing.T) {
	for protocol, want := range map[int]float64{767: 11, 768: 1} {
		s := newScene(t, protocol)
		s.spawn(2, "pig", vec{})
		s.teleport(2, vec{10})
		s.move(2, 1)
		s.expect("wire", s.entity(2).Wire, vec{want})
	}
}

func TestGlideLengths(t *testing.T) {
	for _, c := range []struct {
		kind            string
		protocol, ticks int
	}{
		{"pig", 762, 3}, {"armor_stand", 776, 3}, {"boat", 767, 10}, {"oak_boat", 768, 3}, {"bamboo_raft", 777, 3},
		{"minecart", 769, 5}, {"chest_minecart", 770, 3}, {"shulker", 769, 1}, {"player", 777, 2}, {"pig", 777, 3},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			s := newScene(t, c.protocol)
			s.spawn(2, c.kind, vec{})
			s.move(2, 6)
			for i := 1; i <= c.ticks+1; i++ {
				s.expectPath(2, min(6, 6*float64(i)/float64(c.ticks)))
			}
		})
	}
}

func TestStepQueueAgainstLinearGlide(t *testing.T) {
	for _, c := range []struct {
		protocol int
		before   []int
		want     []float64
	}{
		{777, []int{1, 3, 5, 7}, []float64{1, 2, 3, 4, 5, 6, 7, 8, 8}},
		{777, []int{1, 4, 5, 7}, []float64{1, 2, 2, 3, 4, 5.25, 6.375, 7.5938, 8}},
		{776, []int{1, 3, 5, 7}, []float64{0.6667, 1.3333, 2.2222, 3.1111, 4.0741, 5.0370, 6.0247, 7.0123, 8}},
		{776, []int{1, 4, 5, 7}, []float64{0.6667, 1.3333, 2, 2.6667, 3.7778, 4.8889, 5.9259, 6.9630, 8}},
	} {
		s := newScene(t, c.protocol)
		s.spawn(2, "player", vec{})
		for i, x := range c.want {
			if slices.Contains(c.before, i+1) && c.protocol == 777 {
				s.server(&event.Move{ID: 2, HasPos: true, Steps: []event.DeltaStep{{Delta: event.Delta{8192}, Ticks: 2}}})
			} else if slices.Contains(c.before, i+1) {
				s.move(2, 2)
			}
			s.expectPath(2, x)
		}
	}
}

func TestFramesAreDrawnBetweenTicks(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "pig", vec{})
	s.move(2, 3)
	s.expect("drawn before the tick", s.entity(2).Drawn, vec{})
	s.wait(65 * time.Millisecond)
	s.expect("drawn half a tick on", s.entity(2).Drawn, vec{0.5})
	if got := s.entity(2).State; got != model.Interpolated {
		t.Errorf("state is %s", got)
	}
	s.ticks(3)
	if e := s.entity(2); e.State != model.Idle || e.Drawn != e.Wire {
		t.Errorf("at rest: %+v", e)
	}
}

func TestDisplayWithoutGlide(t *testing.T) {
	// x on arrival, a fifth into a tick, and a fifth into the next tick.
	for protocol, want := range map[int][2]float64{763: {1, 5}, 769: {0, 5}, 770: {5, 5}} {
		s := newScene(t, protocol)
		s.spawn(2, "item_display", vec{})
		s.ticks(1)
		s.teleport(2, vec{5})
		s.expect("drawn on arrival", s.entity(2).Drawn, vec{want[0]})
		s.ticks(1)
		s.expect("drawn after a tick", s.entity(2).Drawn, vec{want[1]})
	}
}

func TestTeleportDurationAffectsOnlyLaterMoves(t *testing.T) {
	s := newScene(t, 772)
	s.spawn(2, "item_display", vec{})
	s.glide(2, 4)
	s.teleport(2, vec{4})
	s.glide(2, 1)
	s.expectPath(2, 1, 2, 3, 4)
}

func TestRepeatedTargetRestartsOnlyBefore773(t *testing.T) {
	for protocol, want := range map[int]float64{772: 2.5, 773: 3} {
		s := newScene(t, protocol)
		s.spawn(2, "item_display", vec{})
		s.glide(2, 4)
		s.teleport(2, vec{4})
		s.ticks(2)
		s.teleport(2, vec{4})
		s.expectPath(2, want)
	}
}

func TestTurnCutsAGlideShortInSomeVersions(t *testing.T) {
	for protocol, want := range map[int]float64{763: 1, 764: 3, 772: 1, 775: 3} {
		s := newScene(t, protocol)
		s.spawn(2, "pig", vec{})
		s.move(2, 3)
		s.ticks(1)
		s.server(&event.Move{ID: 2, HasLook: true, Look: event.Look{Yaw: 90}})
		s.ticks(5)
		s.expect("drawn", s.entity(2).Drawn, vec{want})
	}
}

func TestFarJumpsSnapFrom768(t *testing.T) {
	for _, c := range []struct {
		protocol int
		to, want float64
	}{{767, 90, 30}, {768, 90, 90}, {768, 63, 21}} {
		s := newScene(t, c.protocol)
		s.spawn(2, "pig", vec{})
		s.teleport(2, vec{c.to})
		if snapped := s.entity(2).State == model.Snapped; snapped != (c.to == c.want) {
			t.Errorf("%v: state is %s", c, s.entity(2).State)
		}
		s.expectPath(2, c.want)
	}
}

func TestRelativeTeleportAddsToTheTarget(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "pig", vec{0, 64, 0})
	s.move(2, 3)
	s.server(&event.Teleport{ID: 2, Pos: vec{1, 70, 0}, Relative: event.RelativeX})
	s.expect("wire", s.entity(2).Wire, vec{4, 70, 0})
}

func TestCartStepsShareThreeTicksByWeight(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "minecart", vec{})
	s.server(&event.CartPath{ID: 2, Steps: []event.CartStep{{Pos: vec{4}, Weight: 2}, {Pos: vec{5}, Weight: 1}}})
	s.expectPath(2, 2, 4, 5, 5)
	s.server(&event.CartPath{ID: 2, Steps: []event.CartStep{{Pos: vec{9}}}})
	s.expectPath(2, 9, 9)
}

func TestPredictionScalesByTimeAndLapses(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "pig", vec{})
	for _, dx := range []float64{0.75, 0.75, 1.5} {
		s.ticks(3)
		s.move(2, dx)
	}
	e := s.entity(2)
	s.expect("predicted", e.Predicted, vec{3.5})
	if e.Error != model.Number(0.75) || e.Speed != model.Number(10) {
		t.Errorf("error %v, speed %v", e.Error, e.Speed)
	}
	s.ticks(8)
	s.expect("predicted at rest", s.entity(2).Predicted, vec{3})
}

func TestArrowIsPredictedByItsVelocityAndNotDrawn(t *testing.T) {
	s := newScene(t, 769)
	s.server(&event.Spawn{ID: 2, Type: &event.EntityType{Name: "arrow"}, Pos: vec{1}, Vel: vec{2}})
	e := s.entity(2)
	s.expect("predicted", e.Predicted, vec{3})
	if e.Drawn.Known || e.State != model.Extrapolated {
		t.Errorf("%+v", e)
	}
}

func TestMoveDoesNotAllocate(t *testing.T) {
	for _, protocol := range []int{769, 777} {
		s := newScene(t, protocol)
		s.spawn(2, "pig", vec{})
		p := &event.Packet{At: s.now, Events: []event.Event{&event.Move{ID: 2, HasPos: true, Delta: event.Delta{400}}}}
		if n := testing.AllocsPerRun(1000, func() { p.At += 3 * normalTick; s.world.Apply(p) }); n != 0 {
			t.Errorf("protocol %d: %v allocations a move", protocol, n)
		}
	}
}
