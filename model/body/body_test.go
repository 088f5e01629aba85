package body

import (
	"math"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

func state(x, angle, speed float64) State {
	return State{Pose: model.Pose{Pos: event.Vec{x}, Rot: event.Quat{0, math.Sin(angle / 2), 0, math.Cos(angle / 2)}}, Vel: event.Vec{speed}}
}

func TestDecayIsTheSameAtAnyUpdateRate(t *testing.T) {
	for _, c := range []struct {
		firstOrder bool
		ms         int
		want       float64
	}{{false, 100, 0.7358}, {false, 300, 0.1991}, {false, 500, 0.0404}, {true, 100, 0.3679}} {
		for _, every := range []int{1, 16, 50, 1000} {
			set, b := Defaults(), Body{}
			set.FirstOrder = c.firstOrder
			b.Reset(0, state(1, 1, 3))
			for ms := 0; ms < c.ms; ms += every {
				o := b.Update(time.Duration(ms)*time.Millisecond, float64(min(ms, every))/1000, state(0.003*float64(ms), 0, 3), &set)
				if o.Corrected != (ms == 0) {
					t.Fatalf("at %d ms: %+v", ms, o)
				}
			}
			pose, how := b.At(time.Duration(c.ms)*time.Millisecond, &set)
			off, angle := pose.Pos[0]-0.003*float64(c.ms), model.Arc(event.NoRotation, pose.Rot)[1]
			if math.Abs(off-c.want) > 1e-4 || math.Abs(angle-c.want) > 1e-4 || how != model.Correcting {
				t.Errorf("%+v every %d ms: %g and %g, %s", c, every, off, angle, how)
			}
		}
	}
}

func TestHardSnaps(t *testing.T) {
	for s, want := range map[State]bool{
		state(2.1, 0, 0): true, state(1.9, 0, 0): false,
		state(0, 1.6, 0): true, state(0, 1.5, 0): false, state(0, 2*math.Pi-0.1, 0): false,
	} {
		set, b := Defaults(), Body{}
		b.Reset(0, state(0, 0, 0))
		o := b.Update(0, 0, s, &set)
		if pose, how := b.At(0, &set); o.HardSnap != want || (pose == s.Pose) != want || (how == model.Snapped) != want {
			t.Errorf("%v: %+v, drawn %v, %s", s, o, pose, how)
		}
		if _, how := b.At(2*time.Second, &set); how != model.Idle {
			t.Errorf("%v ends %s", s, how)
		}
	}
}

func TestASnapIsShownFor50Milliseconds(t *testing.T) {
	for ms, want := range map[time.Duration]model.State{49: model.Snapped, 50: model.Idle} {
		set, b := Defaults(), Body{}
		b.Reset(0, state(0, 0, 0))
		b.Update(0, 0, state(9, 0, 0), &set)
		if _, how := b.At(ms*time.Millisecond, &set); how != want {
			t.Errorf("after %d ms: %s", ms, how)
		}
	}
}

func TestAMissWithinTheToleranceIsNoCorrection(t *testing.T) {
	for miss, want := range map[float64]bool{0.009: false, 0.011: true} {
		set, b := Defaults(), Body{}
		b.Reset(0, state(0, 0, 0))
		if o := b.Update(0, 0, state(miss, 0, 0), &set); o.Corrected != want {
			t.Errorf("%g: %+v", miss, o)
		}
	}
}
