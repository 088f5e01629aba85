package demo

import (
	"math"
	"time"

	"ticktap/model/event"
)

func rotation() []Scene {
	return twins(Scene{
		Name: "rotation", Summary: "A windmill that is told to turn forwards, and turns backwards", Protocol: 769, walk: pacing(6, walking),
	}, "The windmill turns by less than half a turn in each blend", windmill)
}

// windmill makes a turn every 40 ticks. The faulty one is sent three quarters of a turn at once, and the client takes the short way.
func windmill(s *stage, fixed bool) {
	const turnTicks = 40
	frameTicks := 30
	if fixed {
		frameTicks = 10
	}
	sails := s.spawn("item_display", standing(spot(0, 0).Add(event.Vec{0, 3, 0}))).named("Windmill").showing("white_wool")
	sails.set(event.Metadata{Set: event.FieldScale, Transform: event.Transform{Scale: event.Vec{4, 0.5, 0.25}}})
	s.repeat(time.Second/2, time.Duration(frameTicks)*tickLength, func(frame int) {
		sin, cos := math.Sincos(math.Pi * float64((frame+1)*frameTicks) / turnTicks)
		sails.set(event.Metadata{
			Set:      event.FieldStartDelay | event.FieldDuration | event.FieldLeftRotation,
			Duration: int32(frameTicks), Transform: event.Transform{LeftRotation: event.Quat{0, 0, sin, cos}},
		})
	})
}
