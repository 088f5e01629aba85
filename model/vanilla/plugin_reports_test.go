package vanilla

import (
	"math"
	"testing"

	"ticktap/model/event"
)

// pluginReports are faults as a plugin's author would report them, and healthy plugins, which have no rule.
var pluginReports = []pluginReport{
	{"shop item piles up", "pile-up", "10", func(s plugin) { spawnItems(s, true) }},
	{"generator drops items", "", "", func(s plugin) { spawnItems(s, false) }},
	{"level arrow that the client lets fall", "velocity-mismatch", "5", func(s plugin) { shootLevel(s, gravityOff(false)) }},
	{"level arrow without gravity", "", "", func(s plugin) { shootLevel(s, gravityOff(true)) }},
	{"npc patrols without head", "head-twisted", "5", func(s plugin) {
		s.put(5, "zombie", onRing(0, 5, .04))
		s.run(300, func(n int) { s.moveFacing(5, onRing(n, 5, .04), math.Remainder(float64(n)*.04*180/math.Pi, 360)) })
	}},
	{"local player dropped from seat", "parent-dropped", "1", func(s plugin) {
		s.put(5, "armor_stand", vec{})
		s.mount(5, me)
		s.run(60, func(n int) { s.walk(vec{.2 * float64(n)}) })
		s.display(6, vec{12}, 0)
		s.mount(5, 6)
		s.run(80, func(n int) { s.walk(vec{12 + .2*float64(n)}) })
	}},
	{"wheel left behind", "unexplained", "12", func(s plugin) {
		for _, id := range parts(4) {
			s.display(id, vec{0, 0, .5 * float64(id)}, 2)
		}
		s.run(200, func(n int) {
			for _, id := range parts(4) {
				if id != 12 || n < 80 {
					s.moveTo(id, vec{.3 * float64(n), 0, .5 * float64(id)})
				}
			}
		})
	}},
	{"moving pet flickers", "respawn-flicker", "", func(s plugin) {
		s.display(5, vec{}, 2)
		s.run(300, func(n int) {
			p := vec{.25 * float64(n)}
			switch {
			case n%30 == 26:
				s.remove(5)
			case n%30 == 29:
				s.display(5, p, 2)
			case n%30 < 26:
				s.moveTo(5, p)
			}
		})
	}},
	{"moving mob flickers with new ids", "respawn-flicker", "", func(s plugin) {
		id := int32(5)
		s.display(id, vec{}, 2)
		s.run(300, func(n int) {
			p := vec{.4 * float64(n)}
			switch {
			case n%20 == 17:
				s.remove(id)
			case n%20 == 19:
				id++
				s.put(id, "item_display", p)
				s.data(id, saying("bone5"))
				s.glide(id, 2)
			case n%20 < 17:
				s.moveTo(id, p)
			}
		})
	}},
	{"two tasks fight over a still hologram", "unexplained", "5", func(s plugin) {
		s.display(5, vec{3}, 0)
		s.run(200, func(n int) { s.moveTo(5, vec{3, .8 * float64(n%2)}) })
	}},
	{"yaw flips for a tick", "unexplained", "5", func(s plugin) {
		s.display(5, vec{}, 1)
		s.run(200, func(n int) {
			y := 90.0
			if n%30 == 29 {
				y = 0
			}
			s.moveFacing(5, vec{.3 * float64(n)}, y)
		})
	}},
	{"scale pops to 1 now and then", "unexplained", "5", func(s plugin) {
		s.display(5, vec{3}, 0, scaled(3))
		s.run(200, func(n int) {
			k := 3.0
			if n%30 == 29 {
				k = 1
			}
			s.keyframe(5, 1, scaled(k), spun(float64(n)*.05))
		})
	}},
	{"attack swings on a walking mob", "", "", func(s plugin) {
		s.put(5, "pig", vec{})
		for _, id := range parts(6) {
			s.display(id, vec{}, 0)
		}
		s.mount(5, parts(6)...)
		s.run(400, func(n int) {
			if n%3 == 0 {
				s.walk(vec{.15 * float64(n)})
			}
			for _, id := range parts(6) {
				a := math.Sin(float64(n)*.3) * .3
				if id == 12 {
					if k := n % 40; k < 10 {
						a -= float64(k) * .15
					} else if k < 12 {
						a += -1.5 + float64(k-9)*1.2
					} else if k < 21 {
						a += .9 - float64(k-12)*.1
					}
				}
				s.keyframe(id, 1, spun(a), shifted(math.Sin(a)*.7, .2*float64(id-10), math.Cos(a)*.7))
			}
		})
	}},
	{"car with turning and braking", "", "", func(s plugin) {
		off := []vec{{}, {1, 0, 1.5}, {-1, 0, 1.5}, {1, 0, -1.5}, {-1, 0, -1.5}}
		for i, o := range off {
			s.display(int32(10+i), o, 2)
		}
		p, yaw, v := vec{}, 0.0, 0.0
		s.run(500, func(n int) {
			if n%120 < 90 {
				v = min(v+.03, .9)
			} else {
				v = max(0, v-.1)
			}
			if n == 200 {
				v = 0
			}
			if n%70 > 40 {
				yaw += 6 * v
			}
			p = p.Add(turnByYaw(vec{0, 0, v}, yaw))
			for i, o := range off {
				s.moveFacing(int32(10+i), p.Add(turnByYaw(o, yaw)), math.Remainder(yaw, 360))
			}
		})
	}},
	{"model explodes", "", "", func(s plugin) {
		v := map[int32]vec{}
		for _, id := range parts(10) {
			s.display(id, vec{0, .2 * float64(id)}, 1)
			v[id] = vec{s.rng.Float64() - .5, s.rng.Float64() * .6, s.rng.Float64() - .5}
		}
		s.run(100, func(n int) {
			for _, id := range parts(10) {
				if n < 70 {
					s.moveTo(id, vec{.2 * float64(n), .2 * float64(id)})
				} else {
					v[id] = v[id].Sub(vec{0, .04})
					s.moveTo(id, s.sent[id].Add(v[id]))
				}
			}
		})
		s.remove(parts(10)...)
	}},
	{"turret fires a part", "", "", func(s plugin) {
		for _, id := range parts(5) {
			s.display(id, vec{0, .2 * float64(id)}, 1)
		}
		s.run(120, func(n int) {
			for _, id := range parts(5) {
				p := vec{.3 * float64(n), .2 * float64(id)}
				if id == 14 && n > 70 {
					p[2] = 1.5 * float64(n-70)
					if n == 100 {
						s.remove(14)
					}
					if n >= 100 {
						continue
					}
				}
				s.moveTo(id, p)
			}
		})
	}},
	{"bullets from one muzzle", "", "", func(s plugin) {
		s.run(300, func(n int) {
			for k := max(0, n-15); k <= n; k++ {
				if k%4 != 0 {
					continue
				}
				id := int32(100 + k)
				switch n - k {
				case 0:
					s.put(id, "item_display", vec{0, 1})
					s.data(id, saying("bullet"))
					s.glide(id, 1)
				case 15:
					s.remove(id)
				default:
					s.moveTo(id, vec{2.5 * float64(n-k), 1})
				}
			}
		})
	}},
	{"pooled particles fountain", "", "", func(s plugin) {
		for _, id := range parts(8) {
			s.display(id, vec{}, 0)
		}
		s.run(300, func(n int) {
			for _, id := range parts(8) {
				k := float64((n + 3*int(id)) % 24)
				s.moveTo(id, vec{math.Cos(float64(id)) * .08 * k, .5*k - .02*k*k, math.Sin(float64(id)) * .08 * k})
			}
		})
	}},
	{"conveyor wraps", "", "", func(s plugin) {
		for _, id := range parts(5) {
			s.display(id, vec{float64((8*int(id))%40) * .125}, 1)
		}
		s.run(300, func(n int) {
			for _, id := range parts(5) {
				k := (n + 8*int(id)) % 40
				if k == 0 {
					s.glide(id, 0)
				}
				if k == 1 {
					s.glide(id, 1)
				}
				s.moveTo(id, vec{float64(k) * .125})
			}
		})
	}},
	{"player leaves a moving ride", "", "", func(s plugin) {
		s.put(5, "armor_stand", vec{})
		s.display(6, vec{}, 0)
		s.mount(5, 6, me)
		s.run(160, func(n int) {
			if n == 60 {
				s.mount(5, 6)
			}
			s.walk(vec{.2 * float64(n)})
		})
	}},
	{"bouncing ball", "", "", func(s plugin) {
		s.display(5, vec{0, 5}, 1)
		p, v := vec{0, 5}, vec{.3}
		s.run(300, func(int) {
			v[1] -= .05
			p = p.Add(v)
			if p[1] < 0 {
				p[1], v[1] = 0, -v[1]*.8
			}
			if p[0] > 10 || p[0] < 0 {
				v[0] = -v[0]
			}
			s.moveTo(5, p)
		})
	}},
	{"shaking block", "", "", func(s plugin) {
		s.display(5, vec{3}, 0)
		s.run(120, func(int) { s.keyframe(5, 1, shifted(s.rng.Float64()*.1, 0, s.rng.Float64()*.1)) })
	}},
}

func TestPluginReports(t *testing.T) {
	for _, c := range pluginReports {
		t.Run(c.name, c.run)
	}
}

func spawnItems(s plugin, floating bool) {
	s.run(200, func(n int) {
		if id := int32(10 + n); n%20 == 0 {
			s.put(id, "item", vec{3.5, 1, 3.5})
			s.server(&event.Metadata{ID: id, Set: event.FieldItem | event.FieldNoGravity, Content: "diamond", Count: 1, NoGravity: floating})
		}
	})
}

func gravityOff(off bool) *event.Metadata {
	return &event.Metadata{ID: 5, Set: event.FieldNoGravity, NoGravity: off}
}

func shootLevel(s plugin, data *event.Metadata) {
	pos, vel := vec{0, 10}, vec{1.5}
	s.server(&event.Spawn{ID: 5, Type: &event.EntityType{Name: "arrow"}, Pos: pos, Vel: vel}, data)
	s.run(80, func(n int) {
		if pos, vel = pos.Add(vel), vel.Mul(airDrag); n%20 == 19 {
			s.server(&event.Velocity{ID: 5, Vel: vel})
			s.moveTo(5, pos)
		}
	})
	s.remove(5)
}
