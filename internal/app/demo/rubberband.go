package demo

import (
	"time"

	"ticktap/model/event"
)

func rubberband() []Scene {
	return twins(Scene{
		Name: "rubberband", Summary: "A speed check that pulls a sprinting player back", Protocol: 769, walk: pacing(0, sprinting),
	}, "The check allows for the sprint that the client predicts", func(s *stage, fixed bool) {
		limit := walking
		if fixed {
			limit = sprinting
		}
		speedCheck(s, spot(0, 0), limit)
	})
}

// speedCheck sets back a player who passes pos faster than the limit, in blocks a tick.
func speedCheck(s *stage, pos event.Vec, limit float64) {
	const (
		tolerance = 1.1
		// setback is how many ticks of the walk are undone.
		setback = 6
		// grace lets the player through at the second try.
		grace = 2 * time.Second
	)
	s.spawn("text_display", standing(pos.Add(event.Vec{0, 2, -2}))).set(nameTag("Speed check"))
	armed := 0
	s.every(tickLength, func() {
		now := s.recall(0).pos
		if s.tick >= armed && now.Sub(pos).Len() < 1 && now.Sub(s.recall(1).pos).Len() > tolerance*limit {
			armed = s.tick + ticks(grace)
			s.teleport(s.recall(setback))
		}
	})
}
