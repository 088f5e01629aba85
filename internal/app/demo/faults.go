package demo

import (
	"time"

	"ticktap/replay/record"
)

// faults is the first thing that a newcomer sees: four faults within ten
// seconds, each in its own part of the map, among healthy neighbours.
func faults() Scene {
	return Scene{
		Name:     "faults",
		Summary:  "A trailing lantern, a ghosting door, a dropped name tag and rubber-banding",
		Game:     record.Minecraft,
		Length:   30 * time.Second,
		Protocol: 769,
		walk: loop(sprinting,
			stop(-8, -3, time.Second/2), stop(8, -3, time.Second/2), stop(8, 3, time.Second/2), stop(-8, 3, time.Second/2)),
		script: func(s *stage) {
			heldLantern(s, false)
			slidingDoor(s, spot(-14, -8), false)
			taggedPlayer(s, circle(spot(10, -9), 3.5, 8*time.Second), false)
			speedCheck(s, spot(0, 3), walking)

			horse := s.spawn("horse", circle(spot(-11, 9), 3, 6*time.Second))
			horse.mount(s.player("Rider", horse.path))
			s.spawn("minecart", loop(0.3, via(7, 7), via(15, 7), via(15, 12), via(7, 12)))
			s.spawn("sheep", wander(1, spot(-2, -9), 2.5, 0.08))
			s.spawn("villager", wander(2, spot(0, 10), 3, 0.12))
		},
	}
}
