package demo

import "time"

func stutter() []Scene {
	return twins(Scene{
		Name: "stutter", Summary: "A drone that is moved every 5 ticks, and glides for 2", Protocol: 769, walk: standing(spot(0, 0)),
	}, "The drone's teleport duration matches its updates", func(s *stage, fixed bool) {
		const interval = 5
		duration := int32(2)
		if fixed {
			duration = interval
		}
		s.spawn("item_display", circle(spot(0, 0), 5, 6*time.Second).sampled(interval)).
			named("Drone").showing("observer").gliding(duration)
	})
}
