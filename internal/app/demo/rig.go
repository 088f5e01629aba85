package demo

import (
	"fmt"
	"math"
	"time"

	"ticktap/model/event"
)

func rig() []Scene {
	return twins(Scene{
		Name: "rig", Summary: "A carousel of 12 parts whose outer ring blends more slowly", Protocol: 769, walk: pacing(6, walking),
	}, "Every part of the carousel has the same duration", carousel)
}

// carousel turns four arms of three blocks, which all ride one hub.
func carousel(s *stage, fixed bool) {
	const arms, reach, frameTicks, framesPerTurn = 4, 3, 4, 24
	centre := standing(spot(0, 0))
	hub := s.spawn("item_display", centre).named("Carousel").showing("bell")
	for i := range arms * reach {
		arm, radius := i/reach, i%reach+1
		place := func(frame int) event.Vec {
			sin, cos := math.Sincos(2 * math.Pi * (float64(arm)/arms + float64(frame%framesPerTurn)/framesPerTurn))
			return event.Vec{cos, 0, sin}.Mul(float64(radius))
		}
		duration := int32(frameTicks)
		if radius == reach && !fixed {
			duration *= 3
		}
		part := s.spawn("block_display", centre).named(fmt.Sprintf("Arm %d.%d", arm+1, radius)).showing("oak_planks").shifted(place(0))
		hub.mount(part)
		s.repeat(time.Second/2, frameTicks*tickLength, func(frame int) { part.slide(place(frame+1), duration) })
	}
}
