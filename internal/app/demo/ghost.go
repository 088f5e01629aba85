package demo

import (
	"time"

	"ticktap/model/event"
)

func ghost() []Scene {
	return twins(Scene{
		Name: "ghost", Summary: "A sliding door that replays its last slide", Protocol: 769, walk: pacing(4, walking),
	}, "The door's glow changes without a start delay", func(s *stage, fixed bool) { slidingDoor(s, spot(-2, 0), fixed) })
}

// slidingDoor opens and shuts, and changes its glow while at rest. The faulty
// one sends a start delay with every change, which plays the last blend again.
func slidingDoor(s *stage, pos event.Vec, fixed bool) {
	const period = 4 * time.Second
	door := s.spawn("block_display", standing(pos)).named("Sliding door").showing("iron_block")
	s.repeat(time.Second, period, func(round int) { door.slide(event.Vec{float64(4 * (1 - round%2)), 0, 0}, 20) })
	s.repeat(3*time.Second, period, func(round int) {
		change := event.Metadata{Set: event.FieldGlow, Glow: [...]int32{0x00FF00, 0xFF0000}[round%2]}
		if !fixed {
			change.Set |= event.FieldStartDelay
		}
		door.set(change)
	})
}
