package vanilla

import (
	"testing"
	"time"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestRiderThatIsAlsoTeleportedBobs(t *testing.T) {
	for _, protocol := range []int{762, 767, 769, 772, 777} {
		s := newScene(t, protocol).carrying("text_display")
		s.drive(10, func(pos vec) { s.teleport(3, pos) })
		s.blames(rule.RiderMoved, rule.Warning, "3", "text_display 3 rides player 2")
	}
}

func TestSeatOverrulesAGlide(t *testing.T) {
	for _, kind := range []string{"armor_stand", "item_display"} {
		s := newScene(t, 772).carrying(kind)
		s.glide(3, 2)
		s.drive(10, func(pos vec) { s.teleport(3, pos) })
		s.blames(rule.RiderMoved, rule.Info, "3", "change nothing")
	}
}

func TestRiderOfTheGamesOwnServer(t *testing.T) {
	s := newScene(t, 772).carrying("text_display")
	s.drive(10, func(pos vec) { s.server(&event.Move{ID: 3, HasLook: true, Look: event.Look{Yaw: pos[0]}}) })
	for range 5 {
		s.teleport(3, vec{5})
		s.mount(2)
		s.ticks(10)
		s.mount(2, 3)
		s.teleport(3, vec{5})
		s.ticks(10)
	}
	if s.finds(rule.RiderMoved) {
		t.Errorf("%+v", s.ledger.Findings())
	}
}

func TestRiderMovedThresholds(t *testing.T) {
	bobs := func(times int, apart time.Duration, off float64) bool {
		s := newScene(t, 772).carrying("text_display")
		for range times {
			s.teleport(3, vec{off, 1.8})
			s.wait(apart)
		}
		return s.warns(rule.RiderMoved)
	}
	bothSides(t, "positions", 2, 3, func(n int) bool { return bobs(n, time.Second, 1) })
	bothSides(t, "one run", 10010*ms, 9990*ms, func(d time.Duration) bool { return bobs(3, d, 1) })
	bothSides(t, "off the seat", 0.04, 0.06, func(off float64) bool { return bobs(3, time.Second, off) })
}
