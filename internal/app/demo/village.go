package demo

import (
	"time"

	"ticktap/model/event"
	"ticktap/replay/record"
)

// village is healthy traffic with a bit of everything. Each group keeps to its
// own part of the map: the square in the middle, a pen to the north-west, a
// railway to the north-east, a pond to the south-east and a paddock to the
// south-west.
func village() Scene {
	return Scene{
		Name:     "village",
		Summary:  "A healthy 1.21.4 server: players, mobs, riders and displays",
		Game:     record.Minecraft,
		Length:   30 * time.Second,
		Protocol: 769,
		walk: loop(walking,
			stop(-5, -4, time.Second/2), via(5, -4), stop(5, 4, 3*time.Second/2), via(-5, 4)),
		script: func(s *stage) {
			runner := s.player("Runner", loop(sprinting,
				via(7, 6), via(7, -6), stop(-7, -6, time.Second), via(-7, 6)).jumping(7*time.Second))
			runner.mount(s.spawn("text_display", runner.path).set(nameTag("Runner [AFK]")))

			s.spawn("item_display", circle(event.Vec{0, ground + 1.5, 0}, 2, 4*time.Second)).
				set(event.Metadata{
					Set:     event.FieldContent | event.FieldTeleportDuration,
					Content: "nether_star", TeleportDuration: 2,
				})

			horse := s.spawn("horse", circle(spot(-11, 8), 3, 6*time.Second))
			horse.mount(s.player("Rider", horse.path))

			boat := s.spawn("oak_boat", circle(spot(11, 8), 3, 9*time.Second))
			boat.mount(s.player("Rower", boat.path), s.spawn("villager", boat.path))

			s.spawn("minecart", loop(0.3, via(9, -11), via(15, -11), via(15, -3), via(9, -3)))

			villagers(s)

			// An apple falls on the player's way, once every ten seconds.
			s.every(10*time.Second, func() {
				apple := s.spawn("item", standing(spot(0, 4))).
					set(event.Metadata{Set: event.FieldItem, Content: "apple", Count: 1})
				s.when(func() bool { return s.me.pos.Sub(apple.pos).Len() < 1 }, func() { s.me.pickUp(apple) })
			})
		},
	}
}

func villagers(s *stage) {
	for i, mob := range []struct {
		kind          string
		x, z          float64
		radius, speed float64
	}{
		{"sheep", -13, -10, 2, 0.08},
		{"sheep", -9, -10, 2, 0.08},
		{"sheep", -12, -6, 2, 0.08},
		{"cow", -12, -2, 2, 0.07},
		{"cow", -12, 2, 2, 0.07},
		{"pig", -4, -10, 2.5, 0.09},
		{"chicken", 1, -9, 2, 0.08},
		{"chicken", 5, -10, 2, 0.08},
		{"villager", -3, 10, 3, 0.12},
		{"villager", 3, 10, 3, 0.12},
		{"iron_golem", 12, 1, 2.5, 0.06},
		{"cat", 0, 0, 3.5, 0.15},
	} {
		s.spawn(mob.kind, wander(uint64(i), spot(mob.x, mob.z), mob.radius, mob.speed))
	}
}

// nameTag is the data of a text display that floats above its vehicle and faces the camera.
func nameTag(text string) event.Metadata {
	return event.Metadata{
		Set:       event.FieldContent | event.FieldBillboard | event.FieldTranslation,
		Content:   text,
		Billboard: event.BillboardCenter,
		Transform: event.Transform{Translation: event.Vec{0, 0.3, 0}},
	}
}
