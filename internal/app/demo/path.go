package demo

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"ticktap/model/event"
)

const (
	// ground is the height of the flat world that scenes play in.
	ground = 64
	// walking and sprinting are a vanilla player's speeds, in blocks a tick.
	walking   = 0.2158
	sprinting = 0.2806
)

// pose is where something is and the way it faces.
type pose struct {
	pos event.Vec
	event.Look
	airborne bool
}

// A path gives a pose for every tick of a scene. It has no state, so a script
// may look ahead or behind.
type path func(tick int) pose

// spot is a place on the ground.
func spot(x, z float64) event.Vec { return event.Vec{x, ground, z} }

// standing stays in one place.
func standing(pos event.Vec) path {
	return func(int) pose { return pose{pos: pos} }
}

// waypoint is a corner of a loop, and how long to wait there.
type waypoint struct {
	pos  event.Vec
	wait time.Duration
}

func via(x, z float64) waypoint { return waypoint{pos: spot(x, z)} }

func stop(x, z float64, wait time.Duration) waypoint { return waypoint{spot(x, z), wait} }

// loop visits the waypoints in straight lines, again and again, at close to
// the given speed in blocks a tick.
func loop(speed float64, points ...waypoint) path {
	var lap []pose
	for i, from := range points {
		before, to := points[(i+len(points)-1)%len(points)], points[(i+1)%len(points)]
		for range ticks(from.wait) {
			lap = append(lap, pose{pos: from.pos, Look: facing(from.pos.Sub(before.pos))})
		}
		leg := to.pos.Sub(from.pos)
		steps := max(1, math.Round(leg.Len()/speed))
		for step := range int(steps) {
			lap = append(lap, pose{pos: from.pos.Add(leg.Mul(float64(step) / steps)), Look: facing(leg)})
		}
	}
	return func(tick int) pose { return lap[(tick%len(lap)+len(lap))%len(lap)] }
}

// pacing walks to and fro along z, and rests at each end.
func pacing(z, speed float64) path {
	return loop(speed, stop(-5, z, time.Second), stop(5, z, time.Second))
}

// circle goes round a centre once in each lap.
func circle(centre event.Vec, radius float64, lap time.Duration) path {
	return func(tick int) pose {
		sin, cos := math.Sincos(2 * math.Pi * float64(tick) / float64(ticks(lap)))
		return pose{
			pos:  centre.Add(event.Vec{cos, 0, sin}.Mul(radius)),
			Look: facing(event.Vec{-sin, 0, cos}),
		}
	}
}

// wander strolls and rests within a radius of home. A seed always gives the same stroll.
func wander(seed uint64, home event.Vec, radius, speed float64) path {
	random := rand.New(rand.NewPCG(seed, 0))
	points := make([]waypoint, 12)
	angle := 2 * math.Pi * random.Float64()
	for i := range points {
		// Each goal lies roughly across from the last, so that no leg is a mere shuffle.
		angle += math.Pi * (0.6 + 0.8*random.Float64())
		sin, cos := math.Sincos(angle)
		points[i] = waypoint{
			pos:  home.Add(event.Vec{cos, 0, sin}.Mul(radius * (0.5 + random.Float64()/2))),
			wait: time.Duration(15+random.IntN(30)) * tickLength,
		}
	}
	return loop(speed, points...).ahead(time.Duration(random.IntN(60)) * tickLength)
}

// ahead is the same path, begun earlier.
func (p path) ahead(d time.Duration) path {
	return func(tick int) pose { return p(tick + ticks(d)) }
}

// sampled is the same path, looked up only once in so many ticks.
func (p path) sampled(interval int) path {
	return func(tick int) pose { return p(tick - tick%interval) }
}

// jumping adds a jump of a player's height and length to the end of each period.
func (p path) jumping(period time.Duration) path {
	const height, length = 1.25, 12
	return func(tick int) pose {
		now := p(tick)
		if t := tick%ticks(period) - (ticks(period) - length); t > 0 {
			share := float64(t) / length
			now.pos[1] += 4 * height * share * (1 - share)
			now.airborne = true
		}
		return now
	}
}

// facing looks along a direction. Yaw 0 is +z and 90 is -x.
func facing(direction event.Vec) event.Look {
	return event.Look{Yaw: mgl64.RadToDeg(math.Atan2(-direction.X(), direction.Z()))}
}
