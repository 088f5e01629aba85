package snapshot

import (
	"math"
	"testing"
	"time"

	"ticktap/model/event"
)

// clump delivers n snapshots of [scene.run] after the silence in which they were due, so far apart.
func (s *scene) clump(n int, apart time.Duration) {
	s.run(1, tick, time.Duration(n)*tick)
	s.run(n-1, tick, apart)
}

func TestAClumpDoesNotSpeedAnythingUp(t *testing.T) {
	for _, preset := range Presets() {
		for _, unit := range []event.StampUnit{event.Unstamped, event.Millis, event.Ticks} {
			for _, apart := range []time.Duration{0, 10 * time.Microsecond, 2 * ms} {
				changes := []string{"clock=arrival", "extrapolate=4"}
				if preset == "bend" {
					changes = append(changes, "share=1") // by default it leaves a part of each error
				}
				s := newScene(t, preset, changes...)
				s.unit = unit
				s.run(20, tick, tick)
				for range 8 {
					s.clump(10, apart)
				}
				x := s.clock.Seconds()
				e, _ := s.world.Entity("a")
				if math.Abs(e.Speed.Value-1) > 0.05 || math.Abs(e.Predicted.Vec[0]-x-0.05) > 0.005 || e.Error.Value > 0.005 {
					t.Errorf("%s, unit %v, %v apart: at %g, speed %v, predicted %v, error %v", preset, unit, apart, x, e.Speed, e.Predicted, e.Error)
				}
				s.wait(6 * tick)
				want := x
				if e.Depth.Known {
					want += 0.2 // four ticks past the newest sample
				}
				if e, _ = s.world.Entity("a"); math.Abs(e.Drawn.Vec[0]-want) > 0.02 {
					t.Errorf("%s, unit %v, %v apart: drawn at %v, want %g", preset, unit, apart, e.Drawn, want)
				}
			}
		}
	}
}

func TestStepsStampedTogetherKeepTheirSpeed(t *testing.T) {
	s := newScene(t, "vixen")
	s.unit = event.Millis
	s.run(20, tick, tick)
	s.deliver(2*tick, 2*tick, nil, at("a", vec{1.05}))
	s.deliver(ms, ms, nil, at("a", vec{1.1}))
	if e, _ := s.world.Entity("a"); math.Abs(e.Speed.Value-1) > 0.25 {
		t.Errorf("speed %v, want 1", e.Speed)
	}
}

func TestAStreamThatBeginsWithAClump(t *testing.T) {
	s := newScene(t, "vixen")
	s.unit = event.Unstamped
	s.run(5, tick, time.Microsecond)
	if e, _ := s.world.Entity("a"); math.Abs(e.Speed.Value-1) > 0.01 {
		t.Errorf("speed %v, want 1", e.Speed)
	}
}
