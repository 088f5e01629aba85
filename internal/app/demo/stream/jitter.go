package stream

import "math"

// Jitter is steady motion from a flawless server, so any stutter is the link's.
func Jitter() Script {
	return Script{newWorld: func() world {
		return func(tick int) []entity {
			t := float64(tick) / tickRate
			return []entity{
				circling("runner", "player", vec{-6, 0, 0}, 4, t*1.2),
				circling("kart", "vehicle", vec{}, 12, t*0.6),
				{ID: "drone", Type: "drone", Pos: vec{5 + 4*math.Sin(t), 3, 3 * math.Sin(2*t)}},
				{ID: "flag", Type: "prop"},
			}
		}
	}}
}

// circling is an entity at an angle on a circle, with its z axis along its way.
func circling(id, kind string, centre vec, radius, angle float64) entity {
	sin, cos := math.Sincos(angle)
	return entity{ID: id, Type: kind, Pos: centre.Add(vec{cos, 0, sin}.Mul(radius)), Rot: yaw(-angle)}
}
