package snapshot

import (
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

func TestHowLongAParentMayTrail(t *testing.T) {
	for _, c := range []struct {
		rate        float64
		ticks, want int
	}{{100, 10, 0}, {100, 11, 1}, {5, 2, 0}, {5, 3, 1}} {
		s := newScene(t, "vixen")
		s.send(&event.Hello{TickRate: c.rate})
		s.deliver(0, 0, nil, on("cart", "rider", vec{}))
		if s.wait(time.Duration(c.ticks) * time.Second / time.Duration(c.rate)); s.sightings(rule.UnresolvedParent) != c.want {
			t.Errorf("%+v: %+v", c, s.ledger.Findings())
		}
	}
}

func (s *scene) expectSnaps(name string, want int) {
	s.Helper()
	if s.world.End(); s.ledger.Counters.HardSnaps != want {
		s.Errorf("%s: %d snaps, want %d", name, s.ledger.Counters.HardSnaps, want)
	}
}

func TestTheLimitsOfAStep(t *testing.T) {
	for name, c := range map[string]struct {
		steps []float64
		snaps int
	}{
		"the least limit":       {among(0.125, 5), 0},
		"past it":               {among(0.125, 5.5), 1},
		"long strides lately":   {slices.Concat(steps(2, 20), steps(10, 1), among(1, 48)), 0},
		"long strides long ago": {slices.Concat(steps(2, 20), steps(20, 1), among(1, 48)), 1},
	} {
		s := newScene(t, "vixen")
		s.walk(at("a", vec{}), c.steps...)
		s.expectSnaps(name, c.snaps)
	}
}

func TestAFirstStepMayBeTwoStridesOfItsType(t *testing.T) {
	for step, want := range map[float64]int{40: 0, 41: 1} {
		s := newScene(t, "vixen")
		s.walk(at("a", vec{}), steps(5, 20)...)
		s.ticks(1, at("b", vec{}))
		s.ticks(1, at("b", vec{step}))
		s.expectSnaps("a first step", want)
	}
}

func TestSlowStepsBelongTogetherWithinThreeGaps(t *testing.T) {
	for apart, want := range map[int]int{2: 0, 4: 2} {
		s := newScene(t, "vixen")
		for _, x := range slices.Concat(steps(20, 0), steps(apart, 50), steps(5, 100)) {
			s.deliver(time.Second, time.Second, nil, at("a", vec{x}))
		}
		s.expectSnaps(strconv.Itoa(apart)+" gaps apart", want)
	}
}

func TestAnEntityMayGoOnThroughASecondOfAQuietStream(t *testing.T) {
	for silence, want := range map[time.Duration]int{950 * ms: 0, 1050 * ms: 1} {
		s := newScene(t, "vixen")
		s.send(&event.Hello{Quiet: true})
		for _, gap := range []time.Duration{tick, tick, tick, tick, silence, tick, tick} {
			s.deliver(gap, gap, nil, at("a", vec{float64((s.clock + gap) / tick)}))
		}
		s.expectSnaps(silence.String(), want)
	}
}

// At a stride of 1 a tick, a spring of strength 10 trails by 4, which widens the limit from 4 to 8.
func TestABodyWithNoVelocityMayTrail(t *testing.T) {
	for step, want := range map[float64]int{3.5: 0, 6: 1} {
		s, u := newScene(t, "vixen"), event.Update{ID: "a", Set: event.PartPos | event.PartBody, Body: true}
		for _, length := range slices.Concat(steps(30, 1), among(1, step)) {
			u.Pos[0] += length
			s.ticks(1, u)
		}
		s.expectSnaps("a body", want)
	}
}

func TestWhatStartsANewClock(t *testing.T) {
	for name, c := range map[string]struct {
		stamped time.Duration
		times   int
		want    bool
	}{
		"29 s ahead": {29 * time.Second, 1, false}, "31 s ahead": {31 * time.Second, 1, true},
		"29 s back": {-29 * time.Second, 1, false}, "31 s back": {-31 * time.Second, 1, true},
		"10 old stamps": {-tick, 10, false}, "11 old stamps": {-tick, 11, true},
	} {
		s := newScene(t, "vixen")
		s.run(5, tick, tick)
		s.run(c.times, c.stamped, tick)
		if restarted := s.world.env.client.ByID("a").Samples() == 1; restarted != c.want {
			t.Errorf("%s: restarted is %v", name, restarted)
		}
	}
}

func TestTheUsualGapOutlastsFourStalls(t *testing.T) {
	for stalls, want := range map[int]float64{4: 0.05, 5: 0.5} {
		s := newScene(t, "vixen")
		s.run(30, tick, tick)
		if s.run(stalls, 10*tick, 10*tick); math.Abs(s.world.env.client.UsualGap()-want) > 1e-9 {
			t.Errorf("after %d stalls: %g", stalls, s.world.env.client.UsualGap())
		}
	}
}

func TestClocksFollowALateSnapshot(t *testing.T) {
	for _, c := range []struct {
		clock      string
		late, want time.Duration
		times      int
	}{
		{"resync", 50 * ms, 0, 1}, {"resync", 51 * ms, 51 * ms, 1}, {"average", 100 * ms, 10 * ms, 1},
		{"min", 100 * ms, 0, 80}, {"min", 100 * ms, 100 * ms, 110},
	} {
		s := newScene(t, "vixen", "clock="+c.clock, "delay=0ms")
		s.run(20, tick, tick)
		s.run(1, tick, tick+c.late)
		s.run(c.times-1, tick, tick)
		client := s.world.env.client
		if moved := s.now - tick - client.Duration(client.RenderTick(s.now)); (moved - c.want).Abs() > ms/10 {
			t.Errorf("%+v: moved by %v", c, moved)
		}
	}
}

// After a lag of 1 s more, RFC 6298 gives deviations of 0.25, 0.406, 0.496 and 0.540.
func TestTheAutomaticDelayCoversTwoDeviations(t *testing.T) {
	s := newScene(t, "vixen", "delay=auto")
	s.run(5, tick, tick)
	s.wait(time.Second)
	for _, want := range []float64{11, 17, 21, 23} {
		if s.run(1, tick, tick); s.world.env.client.DelayTicks() != want {
			t.Errorf("delay %g, want %g", s.world.env.client.DelayTicks(), want)
		}
	}
}

func TestTheLeastOffsetNeedsHalfOfItsWindow(t *testing.T) {
	for snapshots, want := range map[int]bool{4: false, 5: true} {
		s := newScene(t, "vixen")
		s.run(snapshots, 10*tick, 10*tick)
		if _, reliable := s.world.env.client.LeastOffset(); reliable != want {
			t.Errorf("%d half seconds: %v", snapshots, reliable)
		}
	}
}

// An entity that has rested sets off one pace before its new position, and one that hasn't crosses the whole gap.
func TestASilenceIsARestAfterOneAndAHalfPaces(t *testing.T) {
	for _, c := range []struct {
		gap time.Duration
		// crossing is how long the last step takes.
		crossing time.Duration
	}{
		{160 * ms, 160 * ms},
		{190 * ms, 122500 * time.Microsecond},
		{900 * ms, 125 * ms},
	} {
		s := newScene(t, "vixen")
		s.unit = event.Millis
		s.send(&event.Hello{Sparse: true})
		for range 5 {
			s.deliver(100*ms, 100*ms, nil, at("a", vec{}))
		}
		s.deliver(c.gap, c.gap, nil, at("a", vec{1}))
		s.wait(100*ms - c.crossing/2)
		s.expect("a", model.Interpolated, vec{0.5})
	}
}

func TestTicksAreCountedThrough30SecondsOfSilence(t *testing.T) {
	s := newScene(t, "vixen")
	s.run(1, tick, tick)
	if s.wait(time.Hour); s.ledger.Counters.Sampled != 600 {
		t.Errorf("%d ticks", s.ledger.Counters.Sampled)
	}
}

func TestAStreamWithNoRateHas30TicksASecond(t *testing.T) {
	if got := New(model.NewLedger(), Choice{}).Status().Tick; got != time.Second/30 {
		t.Error(got)
	}
}

// jumps keeps the furthest that a snapshot has shifted a drawn position.
type jumps struct{ furthest float64 }

func (r *jumps) clone() detector { return new(*r) }

func (r *jumps) applied(_ *env, a *client.Arrival) { r.furthest = max(r.furthest, a.Jump) }

func TestAFreezeUnder8MillisecondsIsUnseen(t *testing.T) {
	for late, want := range map[time.Duration]bool{7 * ms: false, 9 * ms: true} {
		s, r := newScene(t, "colyseus", "clock=first"), &jumps{}
		s.world.hooks.applied = []appliedHook{r}
		s.run(10, tick, tick)
		if s.run(1, tick, 100*ms+late); (r.furthest > 0) != want {
			t.Errorf("%v late: a jump of %g", late, r.furthest)
		}
	}
}

func TestVixenGoesOnForFourTicks(t *testing.T) {
	s := newScene(t, "vixen")
	s.run(20, tick, tick)
	s.wait(100*ms + 4*tick)
	s.expect("a", model.Extrapolated, vec{1.2})
	s.wait(ms)
	s.expect("a", model.Starved, vec{1.2})
}

func TestWhatThePresetsAssume(t *testing.T) {
	for preset, want := range map[string]string{
		"vixen":    "delay 33ms (auto), clock min, capacity 32, extrapolate 4 ticks, snap_distance 5",
		"geckos":   "delay 100ms, clock resync, capacity 120, extrapolate 0s",
		"colyseus": "delay 100ms, clock average, capacity 16, extrapolate 0s",
		"lerp":     "20% of the gap a frame at 60 fps",
		"walk":     "walks to each position at 5 a second",
	} {
		choice, err := Choose(preset, nil)
		if got := New(model.NewLedger(), choice).Status().Assumes; err != nil || got != want {
			t.Errorf("%s: %s, %v", preset, got, err)
		}
	}
}
