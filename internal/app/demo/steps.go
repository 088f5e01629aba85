package demo

import (
	"time"

	"ticktap/replay/record"
)

// steps sets living entities, which 26.3 plays from a queue of timed steps,
// beside a minecart, which still glides.
func steps() Scene {
	return Scene{
		Name:     "steps",
		Summary:  "A healthy 26.3 server, whose players and mobs move in timed steps",
		Game:     record.Minecraft,
		Length:   10 * time.Second,
		Protocol: 777,
		walk:     loop(walking, stop(-8, 6, time.Second), stop(8, 6, time.Second)),
		script: func(s *stage) {
			lane := func(z, speed float64) path {
				return loop(speed, stop(-8, z, time.Second), stop(8, z, time.Second))
			}
			s.player("Runner", lane(3, sprinting).jumping(3*time.Second))
			s.spawn("zombie", lane(0, 0.12))
			s.spawn("minecart", lane(-3, sprinting))

			pig := s.spawn("pig", lane(-6, 0.18))
			pig.mount(s.player("Rider", pig.path))
		},
	}
}
