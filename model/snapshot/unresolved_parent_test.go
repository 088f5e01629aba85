package snapshot

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

func (s *scene) expectUnresolved(cause string) {
	s.Helper()
	if f := s.finding(rule.UnresolvedParent); !strings.Contains(f.Message, cause) || s.ledger.Counters.Unresolved == 0 {
		s.Errorf("%s; %+v", f.Message, s.ledger.Counters)
	}
}

func TestChildIsNeverDrawnAtItsOffset(t *testing.T) {
	s := newScene(t, "vixen")
	s.ticks(10, on("cart", "rider", vec{0, 1, 0}))
	if e, _ := s.world.Entity("rider"); e.State != model.Unresolved || e.Drawn.Known || e.Predicted.Known || e.Wire.Vec != (vec{0, 1, 0}) {
		t.Errorf("%+v", e)
	}
	s.expectUnresolved("never came")
	s.ticks(10, at("cart", vec{50}))
	s.expect("rider", model.Interpolated, vec{50, 1, 0})
	s.expectUnresolved("held for 500 ms: its parent cart came too late")
}

func TestChildStaysWhereItsParentLeftIt(t *testing.T) {
	s := newScene(t, "vixen")
	s.ticks(10, at("cart", vec{50}), on("cart", "rider", vec{0, 1, 0}), on("rider", "hat", vec{0, 1, 0}))
	s.deliver(tick, tick, []string{"cart"})
	s.ticks(10)
	s.expect("hat", model.Unresolved, vec{50, 2, 0})
	s.expectUnresolved("cart is gone")
	if f := s.ledger.Findings()[0]; len(f.Entities()) != 2 || s.ledger.Counters.Evicted != 1 {
		t.Errorf("%v, %+v", f.Entities(), s.ledger.Counters)
	}
}

func TestCycles(t *testing.T) {
	for _, updates := range [][]event.Update{{on("a", "a", vec{})}, {on("a", "b", vec{}), on("b", "a", vec{})}} {
		s := newScene(t, "vixen")
		s.ticks(10, updates...)
		if e := s.world.Entities(nil)[0]; e.State != model.Unresolved || e.Predicted.Known {
			t.Errorf("%+v", e)
		}
		s.expectUnresolved("cycle")
	}
}

func TestOrdinaryMountingIsHealthy(t *testing.T) {
	s := newScene(t, "vixen")
	s.ticks(1, on("cart", "early", vec{}))
	s.ticks(10, at("rider", vec{48}), at("cart", vec{50}))
	s.ticks(1, on("cart", "rider", vec{0, 1, 0}))
	s.wait(tick + 10*ms)
	s.expect("rider", model.Snapped, vec{50, 1, 0})
	s.ticks(10)
	s.deliver(tick, tick, []string{"cart", "early"}, on("", "rider", vec{51}))
	s.ticks(10)
	s.expect("rider", model.Interpolated, vec{51})
	s.expectHealthy()
}

func TestFramesComposeWithRotation(t *testing.T) {
	s := newScene(t, "vixen")
	quarter := event.Quat{0, math.Sqrt2 / 2, 0, math.Sqrt2 / 2}
	ship, turret := at("ship", vec{10}), on("ship", "turret", vec{0, 0, 2})
	ship.Set, ship.Rot, turret.Set, turret.Rot = ship.Set|event.PartRot, quarter, turret.Set|event.PartRot, quarter
	s.ticks(10, on("turret", "gunner", vec{0, 0, 1}), turret, ship)
	s.expect("gunner", model.Interpolated, vec{12, 0, -1})
	if e, _ := s.world.Entity("gunner"); e.Predicted.Sub(vec{12, 0, -1}).Len() > 1e-9 {
		t.Errorf("predicted is %v", e.Predicted)
	}
}

func TestFramesOfAnyDepth(t *testing.T) {
	s := newScene(t, "vixen")
	chain := []event.Update{at("0", vec{})}
	for i := 5000; i > 0; i-- {
		chain = append(chain, on(strconv.Itoa(i-1), strconv.Itoa(i), vec{1}))
	}
	s.ticks(1, chain...)
	s.ticks(4)
	s.expect("5000", model.Interpolated, vec{5000})
	s.expectHealthy()
}

// Placing each link afresh as it changed parent would take minutes.
func TestALongChainIsPlacedAndComesApart(t *testing.T) {
	const links = 50_000
	chain, loose := []event.Update{at("0", vec{})}, []event.Update{}
	for i := range links {
		chain = append(chain, on(strconv.Itoa(i), strconv.Itoa(i+1), vec{1}))
		loose = append(loose, on("gone", strconv.Itoa(i+1), vec{1}))
	}
	s := newScene(t, "vixen")
	s.ticks(2, chain...)
	s.ticks(1, loose...)
	s.wait(5 * tick)
	s.expect(strconv.Itoa(links), model.Unresolved, vec{links})
}
