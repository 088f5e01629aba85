package snapshot

import (
	"slices"
	"strings"
	"testing"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// walk sends an entity's steps along x, one a tick, beside a shot of another type that covers 200.
func (s *scene) walk(u event.Update, steps ...float64) {
	for i, step := range slices.Concat([]float64{0}, steps) {
		u.Pos[0] += step
		s.ticks(1, u, event.Update{ID: "shot", Set: event.PartPos | event.PartType, Type: "shot", Pos: vec{200 * float64(i)}})
	}
}

func steps(n int, length float64) []float64 { return slices.Repeat([]float64{length}, n) }

func TestTheSnapDistanceSuitsTheStream(t *testing.T) {
	for name, c := range map[string]struct {
		steps []float64
		snaps int
	}{
		"fast from the first step": {steps(20, 20), 0},
		"sets off after a rest":    {slices.Concat(steps(20, 0), steps(5, 20)), 0},
		"a tile now and then":      {slices.Repeat([]float64{32, 0, 0, 0}, 5), 0},
		"a dash":                   {slices.Concat(steps(10, 2), steps(3, 30), steps(5, 2)), 0},
		"just within four strides": {slices.Concat(steps(10, 20), []float64{80}, steps(5, 20)), 0},
		"just past them":           {slices.Concat(steps(10, 20), []float64{81}, steps(5, 20)), 1},
		"a slow walker jumps":      {slices.Concat(steps(10, 0.1), []float64{6}, steps(5, 0.1)), 1},
		"there and back":           {slices.Concat(steps(10, 0), []float64{50, -50}, steps(5, 0)), 2},
		"two jumps, far apart":     {slices.Concat([]float64{50}, steps(25, 0), []float64{50}), 2},
		"one step a second":        {slices.Concat([]float64{50}, steps(23, 0), []float64{50}), 0},
	} {
		s := newScene(t, "vixen")
		s.walk(at("a", vec{}), c.steps...)
		if s.world.End(); s.ledger.Counters.HardSnaps != c.snaps {
			t.Errorf("%s: %d snaps, want %d", name, s.ledger.Counters.HardSnaps, c.snaps)
		}
	}
}

func TestFirstStepsAreBlendedAndTheLimitIsTold(t *testing.T) {
	s := newScene(t, "vixen")
	s.walk(at("a", vec{}), 20, 20)
	s.wait(tick / 2)
	s.expect("a", model.Interpolated, vec{10})
	if got := s.world.Status().Assumes; !strings.HasSuffix(got, "snap_distance 5 to 800 (auto)") {
		t.Error(got)
	}
}

func TestAJumpIsDatedWhenItCame(t *testing.T) {
	s := newScene(t, "vixen")
	s.walk(at("a", vec{}), slices.Concat(steps(3, 1), []float64{30}, steps(26, 0))...)
	if s.ledger.Counters.HardSnaps != 1 {
		t.Error("the verdict waited for too long")
	}
	if f := s.finding(rule.HardSnap); f.At != 5*tick || f.Packets[0] != 6 {
		t.Errorf("%+v", f)
	}
}

func TestAGivenSnapDistanceStays(t *testing.T) {
	byUser, byHello := newScene(t, "vixen", "snap_distance=5"), newScene(t, "")
	byHello.send(&event.Hello{Settings: "snap_distance=5"})
	for _, s := range []*scene{byUser, byHello} {
		s.walk(at("a", vec{}), steps(10, 20)...)
		if got := s.world.Status().Assumes; s.ledger.Counters.HardSnaps != 20 || !strings.HasSuffix(got, "snap_distance 5") {
			t.Errorf("%d snaps with %s", s.ledger.Counters.HardSnaps, got)
		}
	}
}

func TestTheSnapDistanceOfBodiesSuitsTheStream(t *testing.T) {
	bounce := slices.Concat(steps(10, 20), steps(10, -20))
	for _, vel := range []vec{{}, {400}} {
		for jump, want := range map[float64]int{0: 0, 500: 1} {
			s := newScene(t, "vixen")
			u := event.Update{ID: "a", Set: event.PartPos | event.PartVel | event.PartBody, Body: true}
			for i, step := range bounce {
				if u.Pos[0], u.Vel = u.Pos[0]+step, vel.Mul(step/20); i == 15 {
					u.Pos[1] += jump
				}
				s.ticks(1, u)
			}
			s.world.End()
			if got := s.world.Status().Assumes; s.ledger.Counters.HardSnaps != want || !strings.Contains(got, "hard_snap_distance 2 to") {
				t.Errorf("velocity %v, jump %g: %d snaps with %s", vel, jump, s.ledger.Counters.HardSnaps, got)
			}
		}
	}
}
