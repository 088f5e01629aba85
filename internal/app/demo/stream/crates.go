package stream

import "math"

const (
	// rinkX and rinkZ are how far a crate's centre gets from the middle.
	rinkX, rinkZ = 7, 4
	crateWidth   = 1.5
	// bodyInterval is the ticks between updates, which is long enough for a
	// bump to leave the client an error to spring away.
	bodyInterval = 3
)

// Crates has bodies that bump on ice. Two are respawned: red with no teleport
// count, which pops, and blue with one.
func Crates() Script {
	const redRespawns, blueRespawns = 5 * tickRate, 9 * tickRate
	return Script{newWorld: func() world {
		crates := []crate{
			{id: "red", pos: vec{-5, 0, 0}, vel: vec{3, 0, 0.2}, spin: 1},
			{id: "blue", pos: vec{4, 0, 1}, vel: vec{-2.5, 0, -0.1}, spin: -0.6},
			{id: "green", pos: vec{0, 0, -3}, vel: vec{1, 0, 1.6}, spin: 0.4},
			{id: "yellow", pos: vec{-2, 0, 3}, vel: vec{2, 0, -1}, spin: -1.2},
		}
		var published []entity
		return func(tick int) []entity {
			slide(crates)
			switch tick {
			case redRespawns:
				crates[0].respawn()
			case blueRespawns:
				crates[1].respawn()
				crates[1].teleports++
			}
			if tick%bodyInterval == 0 {
				published = nil
				for _, c := range crates {
					published = append(published, entity{
						ID: c.id, Type: "crate", Body: true, Teleport: c.teleports,
						Pos: c.pos, Vel: c.vel, Rot: yaw(c.angle), AngVel: vec{0, c.spin, 0},
					})
				}
			}
			return published
		}
	}}
}

type crate struct {
	id          string
	pos, vel    vec
	angle, spin float64
	teleports   int
}

// respawn puts the crate at the far end of the rink.
func (c *crate) respawn() { c.pos = vec{math.Copysign(rinkX-1, -c.pos.X()), 0, 0} }

// slide runs a tick, in which crates bounce like discs of equal mass.
func slide(crates []crate) {
	for i := range crates {
		c := &crates[i]
		c.pos, c.angle = c.pos.Add(c.vel.Mul(1.0/tickRate)), c.angle+c.spin/tickRate
		for axis, edge := range (vec{rinkX, 0, rinkZ}) {
			if math.Abs(c.pos[axis]) > edge {
				c.vel[axis] = math.Copysign(c.vel[axis], -c.pos[axis])
			}
		}
		for j := range i {
			c.bump(&crates[j])
		}
	}
}

func (c *crate) bump(other *crate) {
	apart := other.pos.Sub(c.pos)
	closing := c.vel.Sub(other.vel).Dot(apart)
	if apart.Len() > crateWidth || closing <= 0 {
		return
	}
	push := apart.Mul(closing / apart.LenSqr())
	c.vel, other.vel = c.vel.Sub(push), other.vel.Add(push)
	c.spin, other.spin = other.spin, c.spin
}
