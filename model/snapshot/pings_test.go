package snapshot

import (
	"strings"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// newVixenScene is on the engine's own wire.
func newVixenScene(t *testing.T, preset string, changes ...string) *scene {
	s := newScene(t, preset, changes...)
	s.send(&event.Hello{Vixen: true, Quiet: true})
	return s
}

// pong answers a ping with a tick that is so old, beyond the way from the server.
func (s *scene) pong(roundTrip, held time.Duration) {
	s.send(&event.RoundTrip{Millis: float64(roundTrip / ms), Tick: float64((s.clock - held) / tick)})
}

// steady is so many seconds of motion, with a ping in each.
func (s *scene) steady(seconds int, roundTrip time.Duration) {
	for range seconds {
		s.pong(roundTrip, 0)
		s.run(20, tick, tick)
	}
}

func TestAlwaysExtrapolates(t *testing.T) {
	// Half of the round trip is two ticks, and the render tick is a third of one behind the client's count.
	s := newVixenScene(t, "", "delay=1tick")
	s.steady(5, 200*ms)
	if f := s.finding(rule.AlwaysExtrapolates); !strings.Contains(f.Fix, "--set delay=250ms") {
		t.Errorf("the fix is %q", f.Fix)
	}
	for delay, faulty := range map[string]bool{"1.7ticks": true, "1.8ticks": false, "250ms": false} {
		s = newVixenScene(t, "", "delay="+delay)
		if s.steady(5, 200*ms); faulty {
			s.finding(rule.AlwaysExtrapolates)
		} else {
			s.expectHealthy()
		}
	}
}

func TestAShortRunIsNoVerdictOnTheDelay(t *testing.T) {
	s := newVixenScene(t, "", "delay=1tick")
	s.steady(3, 200*ms)
	s.expectHealthy()
}

func TestARestIsNotExtrapolation(t *testing.T) {
	s := newVixenScene(t, "")
	for range 10 {
		s.steady(1, 10*ms)
		s.deliver(20*time.Second, 20*time.Second, nil)
	}
	for _, f := range s.ledger.Findings() {
		if f.Rule == rule.AlwaysExtrapolates || f.Rule == rule.TimeStepsBack || f.Rule == rule.Starved {
			t.Errorf("false alarm: %s", f.Message)
		}
	}
}

func TestTimeStepsBack(t *testing.T) {
	play := func(held time.Duration, changes ...string) *scene {
		s := newVixenScene(t, "", changes...)
		s.steady(2, 10*ms)
		s.pong(10*ms, held)
		s.run(20, tick, tick)
		return s
	}
	if f := play(2 * tick).finding(rule.TimeStepsBack); !strings.Contains(f.Message, "by 100 ms") || !strings.Contains(f.Fix, "clock=min") {
		t.Errorf("got %q and %q", f.Message, f.Fix)
	}
	play(tick).expectHealthy()
	play(2*tick, "clock=min").expectHealthy()
}

func TestADelayThatGrowsStepsBack(t *testing.T) {
	s := newVixenScene(t, "", "delay=auto")
	s.steady(2, 10*ms)
	s.pong(310*ms, 0)
	s.run(5, tick, tick)
	if f := s.finding(rule.TimeStepsBack); !strings.Contains(f.Message, "150 ms as the delay grew") || strings.Contains(f.Fix, "clock=min") {
		t.Errorf("got %q and %q", f.Message, f.Fix)
	}
}

func TestOnlyVixensOwnWireHasItsClockAndNoSnapDistance(t *testing.T) {
	for want, s := range map[string]*scene{
		"clock ping, capacity 32, extrapolate 4 ticks":                  newVixenScene(t, "vixen"),
		"clock ping, capacity 32, extrapolate 4 ticks, snap_distance 3": newVixenScene(t, "", "snap_distance=3"),
		"clock min, capacity 32, extrapolate 4 ticks, snap_distance 5":  newScene(t, "vixen"),
		"clock resync, capacity 120, extrapolate 0s":                    newVixenScene(t, "geckos"),
	} {
		if got := s.world.Status().Assumes; !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestVixenMakesOneSampleOfSnapshotsThatArriveTogether(t *testing.T) {
	s := newVixenScene(t, "", "clock=first")
	s.ticks(3, at("a", vec{}))
	s.deliver(tick, 2*tick, nil, at("a", vec{0, 9}))
	s.deliver(tick, 0, nil, at("a", vec{2}))
	s.wait(tick)
	s.expect("a", model.Interpolated, vec{1})
}
