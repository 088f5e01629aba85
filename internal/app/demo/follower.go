package demo

import "ticktap/model/event"

func follower() []Scene {
	return twins(Scene{
		Name: "follower", Summary: "A held lantern that trails the player", Protocol: 769, walk: pacing(0, sprinting),
	}, "The lantern is sent to 2B − A, and keeps up", heldLantern)
}

// heldLantern moves a display to the player's side in every tick: to the last
// position B or, predicting, as far beyond B as B is from the one before.
func heldLantern(s *stage, predict bool) {
	hand := event.Vec{0, 1.2, 0.6}
	s.spawn("item_display", func(int) pose {
		a, b := s.recall(1).pos, s.recall(0).pos
		if predict {
			b = b.Mul(2).Sub(a)
		}
		return pose{pos: b.Add(hand)}
	}).named("Held lantern").showing("lantern").gliding(1)
}
