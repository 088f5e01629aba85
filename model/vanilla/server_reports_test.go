package vanilla

import (
	"math"
	"testing"

	"ticktap/model/event"
)

// serverReports are more faults of models, holograms, seats and guns, each with its healthy twin.
var serverReports = []pluginReport{
	{"bone is moved 3 ticks late", "rig-mismatch", "12", func(s plugin) { driveModel(s, 3) }},
	{"bone is moved 6 ticks late", "rig-mismatch", "12", func(s plugin) { driveModel(s, 6) }},
	{"bones are moved together", "", "", func(s plugin) { driveModel(s, 0) }},
	{"bone is animated 4 ticks late", "rig-mismatch", "12", func(s plugin) { nodModel(s, func(id int32) int { return 4 * oneIf(id == 12) }) }},
	{"bones are animated together", "", "", func(s plugin) { nodModel(s, func(int32) int { return 0 }) }},
	{"wave runs along a tail", "", "", func(s plugin) { nodModel(s, func(id int32) int { return 3 * int(id-10) }) }},
	{"snake follows its head", "", "", func(s plugin) {
		for _, id := range parts(6) {
			s.display(id, onRing(-3*int(id), 6, .05), 1)
		}
		s.run(300, func(n int) {
			for _, id := range parts(6) {
				s.moveTo(id, onRing(n-3*int(id), 6, .05))
			}
		})
	}},
	{"spin wraps at 3 radians", "unexplained", "5", func(s plugin) { spinItem(s, func(n int) float64 { return float64(n%30) * .1 }) }},
	{"spin wraps at a full turn", "", "", func(s plugin) { spinItem(s, func(n int) float64 { return float64(n%40) * math.Pi / 20 }) }},
	{"yaw wraps at 256 degrees", "unexplained", "5", func(s plugin) {
		s.display(5, vec{3}, 1)
		s.run(300, func(n int) { s.moveFacing(5, vec{3}, float64(n*6%256)) })
	}},
	{"own seat is respawned", "unresolved-parent", "1", func(s plugin) { respawnSeat(s, false) }},
	{"own seat is respawned and mounted", "", "", func(s plugin) { respawnSeat(s, true) }},
	{"spent bullets stay", "pile-up", "", func(s plugin) { fireBullets(s, 2, false) }},
	{"spent bullets are removed", "", "", func(s plugin) { fireBullets(s, 2, true) }},
	{"hologram is respawned to change its text", "respawn-flicker", "5", func(s plugin) {
		s.display(5, vec{3}, 0)
		s.run(500, func(n int) {
			switch n % 100 {
			case 98:
				s.remove(5)
			case 99:
				s.display(5, vec{3}, 0)
			}
		})
	}},
	{"hologram is replaced in one tick", "respawn-flicker", "5", func(s plugin) {
		s.display(5, vec{3}, 0)
		s.run(500, func(n int) {
			if n%100 == 99 {
				s.remove(5)
				s.display(5, vec{3}, 0)
			}
		})
	}},
	{"damage numbers are never removed", "pile-up", "", func(s plugin) { showDamage(s, false) }},
	{"damage numbers are removed", "", "", func(s plugin) { showDamage(s, true) }},
	{"furniture is placed", "", "", func(s plugin) {
		s.run(600, func(n int) {
			if n%20 == 0 {
				s.put(int32(10+n), "item_display", vec{float64(n / 20 % 6), 0, float64(n / 120)})
				s.data(int32(10+n), saying("chair"))
			}
		})
	}},
	{"pet is sent to two owners", "unexplained", "5", func(s plugin) {
		s.display(5, vec{}, 1)
		s.run(200, func(n int) { s.moveTo(5, vec{.2 * float64(n), 0, 2 * float64(n/2%2)}) })
	}},
	{"npc look fights its path", "unexplained", "5", func(s plugin) {
		s.put(5, "player", vec{})
		s.run(200, func(n int) {
			yaw := 120 * float64(n/2%2)
			s.moveFacing(5, vec{.2 * float64(n)}, yaw)
			s.server(&event.HeadTurn{ID: 5, Yaw: yaw})
		})
	}},
	{"slime hops", "", "", func(s plugin) {
		s.put(5, "pig", vec{})
		s.run(300, func(n int) {
			k := float64(min(n%20, 12))
			s.walk(vec{.2 * (float64(n/20*12) + k), .035 * k * (12 - k)})
		})
	}},
	{"delta is sent twice", "move-drift", "5", func(s plugin) {
		s.put(5, "zombie", vec{})
		s.run(240, func(n int) {
			if n%60 == 59 {
				s.server(&event.Sync{ID: 5, Pos: vec{.1 * float64(n+1)}, OnGround: true})
				return
			}
			s.move(5, .1)
			s.move(5, .1)
		})
	}},
	{"delta in the old unit", "move-drift", "5", func(s plugin) {
		s.put(5, "zombie", vec{})
		s.run(240, func(n int) {
			if n%20 == 19 {
				s.server(&event.Sync{ID: 5, Pos: vec{.2 * float64(n+1)}, OnGround: true})
				return
			}
			s.move(5, .2/128)
		})
	}},
	{"car without a glide, every 3 ticks", "unexplained", "5", func(s plugin) { driveEvery(s, 3, 0) }},
	{"car with a glide, every 3 ticks", "", "", func(s plugin) { driveEvery(s, 3, 3) }},
	{"position is NaN", "bad-metadata", "5", func(s plugin) {
		s.display(5, vec{}, 1)
		s.run(60, func(n int) { s.moveTo(5, vec{.2 * float64(n)}) })
		s.run(60, func(int) { s.moveTo(5, vec{math.NaN()}) })
	}},
	{"bone stays in the old place after a teleport", "unexplained", "12", func(s plugin) { warpModel(s, 12) }},
	{"model is teleported whole", "", "", func(s plugin) { warpModel(s, 0) }},
	{"tag is mounted and dropped in turns", "parent-dropped", "6", func(s plugin) {
		s.put(5, "player", vec{})
		s.display(6, vec{}, 0)
		s.run(300, func(n int) {
			s.walk(vec{.2 * float64(n)})
			switch n % 20 {
			case 0:
				s.mount(5, 6)
			case 12:
				s.mount(5)
			}
		})
	}},
	{"two plugins fight over the riders", "parent-dropped", "", func(s plugin) {
		s.put(5, "player", vec{})
		s.display(6, vec{}, 0)
		s.display(7, vec{}, 0)
		s.run(300, func(n int) {
			s.walk(vec{.2 * float64(n)})
			if n%2 == 0 {
				s.mount(5, int32(6+n/2%2))
			}
		})
	}},
	{"seat is teleported under its rider twice a second", "starved", "5", func(s plugin) {
		s.put(5, "armor_stand", vec{})
		s.mount(5, me)
		s.run(300, func(n int) {
			if n%10 == 0 {
				s.moveTo(5, vec{.3 * float64(n)})
			}
		})
	}},
	{"old position comes after the new", "unexplained", "5", func(s plugin) {
		s.display(5, vec{}, 1)
		s.run(300, func(n int) { s.moveTo(5, vec{.3 * float64(n-4*oneIf(n%25 == 24))}) })
	}},
	{"level arrow in a clip that lost no_gravity", "", "", func(s plugin) { shootLevel(s, &event.Metadata{ID: 5}) }},
	{"stuck bat twitches", "", "", func(s plugin) {
		s.put(5, "bat", vec{3})
		s.run(200, func(n int) { s.moveFacing(5, vec{3}, 60*float64(n/3%2)) })
	}},
	{"stand shows for a tick now and then", "respawn-flicker", "5", func(s plugin) { flashStand(s, 39, 1) }},
	{"door opens and shuts", "", "", func(s plugin) {
		s.display(5, vec{3}, 0)
		s.run(400, func(n int) {
			if n%30 == 5 {
				s.keyframe(5, 8, spun(float64(n/30%2)*math.Pi/2))
			}
		})
	}},
	{"gun recoils", "", "", func(s plugin) {
		s.display(5, vec{3}, 0)
		s.run(300, func(n int) {
			switch n % 8 {
			case 2:
				s.keyframe(5, 1, shifted(0, 0, -.3))
			case 3:
				s.keyframe(5, 4, shifted(0, 0, 0))
			}
		})
	}},
	{"lift stops at floors", "", "", func(s plugin) {
		for _, id := range parts(4) {
			s.display(id, vec{float64(id)}, 2)
		}
		s.run(400, func(n int) {
			for _, id := range parts(4) {
				s.moveTo(id, vec{float64(id), .2 * float64(n/50*25+min(n%50, 25))})
			}
		})
	}},
	{"npc is knocked back in a fight", "", "", func(s plugin) {
		s.put(5, "zombie", vec{})
		x, v := 0.0, 0.0
		s.run(400, func(n int) {
			if v = v*.6 + .08; n%14 == 13 {
				v = -.9
			}
			if x += v; n%3 == 0 || n%14 == 13 {
				s.walk(vec{x})
			}
		})
	}},
}

func TestServerReports(t *testing.T) {
	for _, c := range serverReports {
		t.Run(c.name, c.run)
	}
}

func TestServerReportThresholds(t *testing.T) {
	for name, c := range map[string]struct {
		quiet, found int
		rule         string
		play         func(s plugin, n int)
	}{
		"length of a flash":    {6, 4, "respawn-flicker", func(s plugin, n int) { flashStand(s, 40, n) }},
		"time between flashes": {14, 16, "respawn-flicker", func(s plugin, n int) { flashStand(s, n, 2) }},
		"step of a shot":       {49, 51, "pile-up", func(s plugin, n int) { fireBullets(s, float64(n)/100, false) }},
		"least lag":            {2, 3, "rig-mismatch", driveModel},
		"most lag":             {11, 10, "rig-mismatch", driveModel},
		"parts that agree":     {2, 3, "rig-mismatch", func(s plugin, n int) { lagBehind(s, int32(n), 60, 0) }},
		"late updates":         {11, 12, "rig-mismatch", func(s plugin, n int) { lagBehind(s, 4, n, 0) }},
		"spawned together":     {3, 1, "rig-mismatch", func(s plugin, n int) { lagBehind(s, 4, 60, n) }},
		"seat gone": {42, 38, "unresolved-parent", func(s plugin, n int) {
			s.put(5, "armor_stand", vec{})
			s.mount(5, me)
			s.run(5, func(int) {})
			s.remove(5)
			s.run(n, func(int) {})
			s.put(5, "armor_stand", vec{})
		}},
		"placed after the seat has gone": {1, 0, "unresolved-parent", func(s plugin, n int) {
			s.put(5, "armor_stand", vec{})
			s.mount(5, me)
			if s.remove(5); n > 0 {
				s.server(&event.PlayerTeleport{TeleportID: 2, Pos: vec{20}})
				s.client(&event.Confirm{TeleportID: 2})
			}
			s.put(5, "armor_stand", vec{})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			pluginReport{play: func(s plugin) { c.play(s, c.quiet) }}.run(t)
			pluginReport{rule: c.rule, play: func(s plugin) { c.play(s, c.found) }}.run(t)
		})
	}
}

// lagBehind moves a model so many times, and entity 5 after it, 4 ticks late. That is spawned some ticks after the rest.
func lagBehind(s plugin, count int32, moves, bornLater int) {
	for _, id := range parts(count) {
		s.display(id, vec{}, 1)
	}
	s.run(bornLater, func(int) {})
	s.display(5, vec{}, 1)
	s.run(5, func(int) {})
	s.run(moves+4, func(n int) {
		for _, id := range parts(count * int32(oneIf(n < moves))) {
			s.moveTo(id, vec{.1 * float64(n+1)})
		}
		if n >= 4 {
			s.moveTo(5, vec{.1 * float64(n-3)})
		}
	})
}

func flashStand(s plugin, hidden, shown int) {
	s.put(5, "armor_stand", vec{3})
	s.server(&event.Metadata{ID: 5, Set: event.FieldFlags, Flags: event.FlagInvisible})
	s.run(200, func(n int) {
		s.server(&event.Metadata{ID: 5, Set: event.FieldFlags, Flags: uint8(event.FlagInvisible * oneIf(n%(hidden+shown) < hidden))})
	})
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

// driveModel drives five parts along a bend, with part 12 so many ticks late.
func driveModel(s plugin, late int) {
	place := func(id int32, n int) vec { return onRing(max(n, 0), 8, .04).Add(vec{0, .3 * float64(id-10)}) }
	for _, id := range parts(5) {
		s.display(id, place(id, 0), 2)
	}
	s.run(300, func(n int) {
		for _, id := range parts(5) {
			s.moveTo(id, place(id, min(n-late*oneIf(id == 12), 280)))
		}
	})
}

// nodModel plays one animation on five parts, each so many ticks late.
func nodModel(s plugin, late func(id int32) int) {
	for _, id := range parts(5) {
		s.display(id, vec{3}, 0)
	}
	s.run(300, func(n int) {
		for _, id := range parts(5) {
			s.keyframe(id, 1, shifted(math.Sin(float64(n-late(id))*.15), .3*float64(id-10)))
		}
	})
}

func spinItem(s plugin, angle func(n int) float64) {
	s.display(5, vec{3}, 0)
	s.run(300, func(n int) { s.keyframe(5, 1, spun(angle(n))) })
}

func respawnSeat(s plugin, mounted bool) {
	s.put(5, "armor_stand", vec{})
	s.mount(5, me)
	s.run(200, func(n int) {
		if n == 80 {
			s.remove(5)
			s.put(5, "armor_stand", s.sent[5])
			if mounted {
				s.mount(5, me)
			}
		}
		s.walk(vec{.2 * float64(n)})
	})
}

func fireBullets(s plugin, speed float64, removed bool) {
	s.run(900, func(n int) {
		for born := max(0, n-12); born <= n; born++ {
			id, age := int32(100+born), n-born
			switch {
			case born%10 != 0:
			case age == 0:
				s.put(id, "item_display", vec{0, 1})
				s.data(id, saying("bullet"))
				s.glide(id, 1)
			case age < 12:
				s.moveTo(id, turnByYaw(vec{speed * float64(age), 1}, float64(born)))
			case removed:
				s.remove(id)
			}
		}
	})
}

func showDamage(s plugin, removed bool) {
	s.run(900, func(n int) {
		if id := int32(100 + n); n%10 == 0 {
			s.put(id, "text_display", vec{3 + s.rng.Float64(), 2 + s.rng.Float64(), s.rng.Float64()})
			s.data(id, saying("-4"))
			if removed && n >= 20 {
				s.remove(id - 20)
			}
		}
	})
}

func driveEvery(s plugin, ticks int, glide int32) {
	s.display(5, vec{}, glide)
	s.run(200, func(n int) {
		if n%ticks == 0 {
			s.moveTo(5, vec{.3 * float64(n)})
		}
	})
}

// warpModel walks five parts, and then teleports all but one far away.
func warpModel(s plugin, forgotten int32) {
	for _, id := range parts(5) {
		s.display(id, vec{0, .3 * float64(id)}, 1)
	}
	s.run(200, func(n int) {
		for _, id := range parts(5) {
			if n < 80 || n == 120 && id != forgotten {
				s.moveTo(id, vec{.2 * float64(n), .3 * float64(id), 20 * float64(n/120)})
			}
		}
	})
}
