package vanilla

import (
	"math"
	"testing"

	"ticktap/model/event"
)

// lookalikeReports are healthy plugins that come close to a fault, and faults that come close to a healthy plugin.
var lookalikeReports = []pluginReport{
	{"one leg of four is in the other phase", "", "", func(s plugin) {
		swingParts(s, 5, func(id int32, n int) float64 { return math.Sin(float64(n)*math.Pi/8) * float64(1-2*oneIf(id == 12)) })
	}},
	{"arm is turned 5 ticks late", "rig-mismatch", "12", func(s plugin) {
		swingParts(s, 5, func(id int32, n int) float64 { return math.Sin(float64(n-5*oneIf(id == 12)) * .1) })
	}},
	{"tail of three follows a body", "", "", func(s plugin) {
		swingParts(s, 7, func(id int32, n int) float64 { return math.Sin(float64(n-3*max(0, int(id)-13)) * .1) })
	}},
	{"blades of a fan, one turned ahead", "", "", func(s plugin) {
		swingParts(s, 4, func(id int32, n int) float64 { return float64(n%20)*math.Pi/10 - math.Pi/2*float64(oneIf(id == 12)) })
	}},
	{"wagon follows an engine", "", "", func(s plugin) {
		place := func(id int32, n int) vec { return onRing(n-5*oneIf(id == 14), 8, .04) }
		for _, id := range parts(5) {
			s.display(id, place(id, 0), 2)
		}
		s.run(300, func(n int) {
			for _, id := range parts(5) {
				s.moveTo(id, place(id, n))
			}
		})
	}},
	{"late bone of a model that turns", "rig-mismatch", "12", func(s plugin) {
		for _, id := range parts(5) {
			s.display(id, vec{.3 * float64(id-12)}, 2)
		}
		s.run(300, func(n int) {
			for _, id := range parts(5) {
				k := max(0, n-4*oneIf(id == 12))
				yaw := math.Remainder(float64(k)*2.3, 360)
				s.moveFacing(id, onRing(k, 8, .04).Sub(onRing(0, 8, .04)).Add(turnByYaw(vec{.3 * float64(id-12)}, yaw)), yaw)
			}
		})
	}},
	{"builder slides blocks into place", "", "", func(s plugin) {
		s.run(700, func(n int) {
			id, age := int32(100+n/10), n%10
			if to := (vec{float64(id % 8), float64(id/8) + 1 - .25*float64(age)}); age == 0 {
				s.display(id, to, 1)
			} else if age < 5 {
				s.moveTo(id, to)
			}
		})
	}},
	{"wheel of fortune slows and is spun again", "", "", func(s plugin) {
		a := 0.0
		spinItem(s, func(n int) float64 { a += .8 * math.Pow(.96, float64(n%90)); return a })
	}},
	{"radar sweeps to and fro", "", "", func(s plugin) { spinItem(s, func(n int) float64 { return math.Abs(float64(n%60-30)) * .06 }) }},
	{"player shakes its head", "", "", func(s plugin) {
		s.put(5, "player", vec{3})
		s.run(200, func(n int) {
			if yaw := 40*math.Sin(float64(n)*.9) + s.rng.Float64()*8; n%2 == 0 {
				s.server(&event.Move{ID: 5, HasLook: true, Look: event.Look{Yaw: yaw}}, &event.HeadTurn{ID: 5, Yaw: yaw})
			}
		})
	}},
	{"player hops on the spot", "", "", func(s plugin) {
		s.put(5, "player", vec{})
		s.run(300, func(n int) {
			if k := float64(n % 12); n%2 == 0 {
				s.walk(vec{0, .035 * k * (12 - k)})
			}
		})
	}},
	{"player strafes in a duel", "", "", func(s plugin) {
		s.put(5, "player", vec{})
		s.run(300, func(n int) {
			if n%2 == 0 {
				s.walk(vec{.4 * math.Sin(float64(n)*.7), 0, .02 * float64(n)})
			}
		})
	}},
	{"hologram bobs", "", "", func(s plugin) {
		s.put(5, "armor_stand", vec{3})
		s.run(300, func(n int) { s.moveFacing(5, vec{3, .2 * math.Sin(float64(n)*.2)}, math.Remainder(float64(n)*5, 360)) })
	}},
	{"npc sinks and is put back", "unexplained", "5", func(s plugin) {
		s.put(5, "player", vec{3, 5})
		s.run(300, func(n int) { k := float64(n % 10); s.moveTo(5, vec{3, 5 - .03*k*k}) })
	}},
	{"other player is set back by an anticheat", "unexplained", "5", func(s plugin) {
		s.put(5, "player", vec{})
		s.run(400, func(n int) {
			if n%2 == 0 {
				s.walk(vec{.28 * float64(n-n/40*10)})
			}
		})
	}},
	{"stand of a model is 5 ticks late", "rig-mismatch", "12", func(s plugin) {
		for _, id := range parts(5) {
			s.put(id, "armor_stand", vec{0, .3 * float64(id)})
		}
		s.run(200, func(n int) {
			for _, id := range parts(5) {
				s.moveTo(id, vec{.3 * float64(max(0, n-5*oneIf(id == 12))), .3 * float64(id)})
			}
		})
	}},
}

func TestLookalikeReports(t *testing.T) {
	for _, c := range lookalikeReports {
		t.Run(c.name, c.run)
	}
}

func swingParts(s plugin, count int32, angle func(id int32, n int) float64) {
	for _, id := range parts(count) {
		s.display(id, vec{3}, 0, spun(angle(id, 0)))
	}
	s.run(3, func(int) {})
	s.run(300, func(n int) {
		for _, id := range parts(count) {
			s.keyframe(id, 1, spun(angle(id, n)))
		}
	})
}
