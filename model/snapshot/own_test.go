package snapshot

import (
	"testing"

	"ticktap/model/event"
)

func (s *scene) moveOwn(pos vec) {
	s.send(&event.Snapshot{Own: true, Entities: []event.Update{at("me", pos)}})
}

func TestOwnMovesAreDrawnAtOnceAndLeaveTheStreamAlone(t *testing.T) {
	with, without := newScene(t, "geckos"), newScene(t, "geckos")
	for _, s := range []*scene{with, without} {
		s.run(40, tick, tick)
		for i := range 8 { // a stall, which the client's own messages must not hide
			if s.now += tick; s == with {
				s.moveOwn(vec{float64(i)})
			}
		}
		s.run(9, tick, ms)
		s.run(40, tick, tick)
	}
	if me, _ := with.world.Entity("me"); me.Drawn.Vec != (vec{7}) {
		t.Errorf("drawn at %v", me.Drawn)
	}
	if got, want := with.ledger.Counters.Starved, without.ledger.Counters.Starved; got != want || want == 0 {
		t.Errorf("starved for %v ticks, and for %v without the client's own moves", got, want)
	}
}

func TestOwnMoveIsWalkedTo(t *testing.T) {
	s := newScene(t, "walk", "speed=4")
	s.ticks(1, at("me", vec{10}))
	s.moveOwn(vec{18})
	s.world.Advance(s.now + 500*ms)
	if me, _ := s.world.Entity("me"); me.Drawn.Vec != (vec{12}) || me.Wire.Vec != (vec{18}) {
		t.Errorf("drawn at %v on the way to %v", me.Drawn, me.Wire)
	}
}
