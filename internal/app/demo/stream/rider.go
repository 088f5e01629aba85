package stream

// Rider has a rider who is sent a second before the horse. Beside them is a
// healthy twin: a gunner on a turret on a tank, all of which turn.
func Rider() Script {
	const riderComes, horseComes = 3 * tickRate, 4 * tickRate
	return Script{newWorld: func() world {
		return func(tick int) []entity {
			t := float64(tick) / tickRate
			entities := []entity{
				circling("tank", "vehicle", vec{-9, 0, 0}, 5, t*0.6),
				{ID: "turret", Type: "turret", Parent: "tank", Pos: vec{0, 1, -2}, Rot: yaw(t * 1.5)},
				{ID: "gunner", Type: "player", Parent: "turret", Pos: vec{0, 0.5, 1.5}},
			}
			if tick >= horseComes {
				entities = append(entities, circling("horse", "vehicle", vec{9, 0, 0}, 5, t*0.9))
			}
			if tick >= riderComes {
				entities = append(entities, entity{ID: "rider", Type: "player", Parent: "horse", Pos: vec{0, 1.4, -0.8}})
			}
			return entities
		}
	}}
}
