package snapshot

import (
	"math"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

func TestClocks(t *testing.T) {
	// The first snapshot is 40 ms later than the others, and the last 20 ms.
	for clock, behind := range map[string]float64{"first": 0.12, "min": 0.08, "arrival": 0.08} {
		s := newScene(t, "vixen", "clock="+clock)
		s.run(1, tick, tick+40*ms)
		s.run(1, tick, tick-40*ms)
		s.run(8, tick, tick)
		s.run(1, tick, tick+20*ms)
		s.expect("a", model.Interpolated, vec{s.clock.Seconds() - behind})
	}
}

func TestAutoDelayGrowsWithJitter(t *testing.T) {
	s := newScene(t, "vixen", "delay=auto")
	s.run(20, tick, tick)
	calm := s.world.env.client.DelayTicks()
	for range 20 {
		s.run(1, tick, 2*tick)
		s.run(1, tick, 0)
	}
	if rough := s.world.env.client.DelayTicks(); calm != 1 || rough != 2 {
		t.Errorf("%v ticks when calm and %v with jitter", calm, rough)
	}
}

func TestGeckosNeedsANewerSnapshot(t *testing.T) {
	s := newScene(t, "geckos", "delay=150ms")
	for i := range 4 {
		s.deliver(tick, tick, nil, at("a", vec{10 * float64(i)}))
	}
	for _, c := range []struct {
		wait  time.Duration
		state model.State
		x     float64
	}{{0, model.Interpolated, 0}, {25, model.Interpolated, 5}, {124, model.Interpolated, 29.8}, {1, model.Starved, 30}} {
		s.wait(c.wait * ms)
		s.expect("a", c.state, vec{c.x})
	}
}

func TestClientsWithoutABuffer(t *testing.T) {
	for preset, want := range map[string]float64{"raw": 1, "lerp": 1 - 0.8*0.8*0.8} {
		s := newScene(t, preset)
		s.ticks(2, at("a", vec{}))
		s.ticks(1, at("a", vec{1}))
		s.wait(tick + ms)
		if e, _ := s.world.Entity("a"); math.Abs(e.Drawn.Vec[0]-want) > 1e-9 || s.ledger.Counters.Buffered != 0 {
			t.Errorf("%s draws at %v, want %v", preset, e.Drawn, want)
		}
	}
}

func TestPredictionUsesAVelocityThatWasSent(t *testing.T) {
	s := newScene(t, "vixen")
	s.run(3, 2*tick, 2*tick)
	if e, _ := s.world.Entity("a"); math.Abs(e.Predicted.Vec[0]-0.35) > 1e-9 || e.Error.Value > 1e-9 || math.Abs(e.Depth.Value-2) > 1e-9 {
		t.Errorf("%+v", e)
	}
	s.ticks(1, event.Update{ID: "a", Set: event.PartPos | event.PartVel, Pos: vec{1}, Vel: vec{-20}})
	if e, _ := s.world.Entity("a"); e.Predicted.Len() > 1e-9 {
		t.Errorf("%+v", e)
	}
}

func TestOldAndWildStamps(t *testing.T) {
	s := newScene(t, "vixen")
	s.run(10, tick, tick)
	s.deliver(-3*tick, 0, nil, at("a", vec{-99}))
	s.clock += 3 * tick
	s.expect("a", model.Interpolated, vec{0.4})
	for _, stamp := range []float64{1e15, -1e15, 0} {
		s.send(&event.Snapshot{Stamp: stamp, Unit: event.Ticks})
	}
	s.wait(300 * 24 * time.Hour)
	s.clock = 0
	s.run(10, tick, tick)
	s.expect("a", model.Interpolated, vec{0.4})
}

func TestMessagesThatShareAStamp(t *testing.T) {
	s := newScene(t, "vixen")
	for i := range 10 {
		s.deliver(tick, tick, nil, at("a", vec{float64(i)}))
		s.deliver(0, 0, nil, at("b", vec{float64(i)}), at("a", vec{-1}))
	}
	s.expect("a", model.Interpolated, vec{7})
	s.expect("b", model.Interpolated, vec{7})
}

func TestBadChoices(t *testing.T) {
	for _, change := range []string{"dely=1s", "delay=100", "delay=-1s", "clock=wall", "capacity=1", "share=2", "tolerance=nan", "spring", "extrapolate=far"} {
		if _, err := Choose("", []string{change}); err == nil {
			t.Errorf("%s is accepted", change)
		}
	}
	if _, err := Choose("unreal", nil); err == nil {
		t.Error("an unknown client is accepted")
	}
}

func TestQuietStreamRestsThroughSilence(t *testing.T) {
	s := newScene(t, "colyseus")
	s.send(&event.Hello{Quiet: true})
	s.run(10, tick, tick)
	s.wait(2 * time.Second)
	s.expect("a", model.Interpolated, vec{0.5})
	s.deliver(2*time.Second, 0, nil, at("a", vec{0.55}))
	s.expect("a", model.Interpolated, vec{0.5})
	s.expectHealthy()
	if s.ledger.Counters.Starved != 0 {
		t.Errorf("%+v", s.ledger.Counters)
	}
}

func TestSparseStreamBlendsEachEntityAtItsOwnPace(t *testing.T) {
	s := newScene(t, "geckos")
	s.unit = event.Unstamped
	s.send(&event.Hello{Sparse: true})
	for i := range 10 {
		s.deliver(tick, tick, nil, at("a", vec{float64(i)}))
		s.deliver(tick, tick, nil, at("b", vec{}))
	}
	s.expect("a", model.Interpolated, vec{8.5})
	if s.expectHealthy(); s.ledger.Counters.Buffered != 2 {
		t.Errorf("%+v", s.ledger.Counters)
	}
}

func TestStreamSuggestsAClientAndTheUserWins(t *testing.T) {
	s := newScene(t, "", "speed=2")
	s.send(&event.Hello{Client: "walk", Settings: "speed=9"})
	s.ticks(1, at("a", vec{}))
	s.ticks(1, at("a", vec{10}))
	s.wait(time.Second)
	s.expect("a", model.Interpolated, vec{2})
}
