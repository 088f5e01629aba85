package demo

import (
	"time"

	"ticktap/model/event"
)

// desync moves a display and takes the move back in its translation, so that
// the model should stay put. From 1.21.5 a move with no duration lands on
// arrival, and the translation only at the next tick.
func desync() []Scene {
	return twins(Scene{
		Name: "desync", Summary: "A statue that jumps for a frame when its anchor moves, on 1.21.8", Protocol: 772, walk: pacing(4, walking),
	}, "The anchor and the translation blend over the same ticks", func(s *stage, fixed bool) {
		const duration = 2
		home := spot(0, 0)
		statue := s.spawn("block_display", standing(home)).named("Statue").showing("gold_block")
		if fixed {
			statue.gliding(duration)
		}
		s.repeat(time.Second, 2*time.Second, func(round int) {
			away := event.Vec{float64(3 * (1 - round%2)), 0, 0}
			statue.path, statue.pos = nil, home.Add(away)
			if fixed {
				statue.slide(away.Mul(-1), duration)
			} else {
				statue.shifted(away.Mul(-1))
			}
		})
	})
}
