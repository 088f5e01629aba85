package follower

import (
	"math"
	"slices"
	"testing"

	"ticktap/model"
)

func straightWalk(delay float64) model.Walk {
	w := model.Walk{Delay: delay, Glides: true, Snap: 1}
	for n := range window {
		w.Known = append(w.Known, vec{0.25 * float64(n), 64, 0})
	}
	w.Drawn = w.Known
	return w
}

func TestLagIsPingPlusDurationLessLead(t *testing.T) {
	for _, delay := range []float64{0, 1.5, 6} {
		for _, duration := range []int{1, 2, 5, 10} {
			for _, lead := range []float64{0, 1, 2.5} {
				o, want := Recompute(straightWalk(delay), duration, lead), delay+float64(duration)-lead
				if math.Abs(o.LagTicks-want) > 0.02 || o.Judder > 0.001 {
					t.Errorf("delay %v: %+v, want a lag of %v and no judder", delay, o, want)
				}
			}
		}
	}
}

func TestWalkThatEndsInMotionStopsSuddenly(t *testing.T) {
	for lead, want := range []float64{0, 0.25, 0.5} {
		if got := Recompute(straightWalk(0), 1, float64(lead)).Overshoot; got != want {
			t.Errorf("a lead of %d overshoots by %v, want %v", lead, got, want)
		}
	}
}

func TestRecomputeKeepsToWhatTheClientCanDo(t *testing.T) {
	old := straightWalk(0)
	old.Glides = false
	got := []int{Recompute(old, 3, 0).Duration, Recompute(straightWalk(0), 1e6, 0).Duration, Recompute(model.Walk{}, -1, 0).Duration}
	if want := []int{0, 59, 0}; !slices.Equal(got, want) {
		t.Errorf("durations are %v, want %v", got, want)
	}
}
