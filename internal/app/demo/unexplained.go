package demo

import (
	"math"
	"time"

	"ticktap/model/event"
)

func unexplained() []Scene {
	return twins(Scene{
		Name: "unexplained", Summary: "A lantern that flicks back on its orbit, by packets that break no rule", Protocol: 769, walk: pacing(6, walking),
	}, "The lantern's frames are all in order", lantern)
}

// lantern circles a point. The faulty one takes every 20th frame from a stale counter.
func lantern(s *stage, fixed bool) {
	const frameTicks, framesPerTurn, staleEvery, staleBy = 2, 48, 20, 5
	place := func(frame int) event.Vec {
		sin, cos := math.Sincos(2 * math.Pi * float64(frame) / framesPerTurn)
		return event.Vec{2 * cos, 2, 2 * sin}
	}
	light := s.spawn("block_display", standing(spot(0, 0))).named("Lantern").showing("sea_lantern").shifted(place(0))
	s.repeat(time.Second/2, frameTicks*tickLength, func(frame int) {
		if frame++; frame%staleEvery == 0 && !fixed {
			frame -= staleBy
		}
		light.slide(place(frame), frameTicks)
	})
}
