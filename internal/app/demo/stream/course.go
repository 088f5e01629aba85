package stream

// Course is a lap of obstacles for a predicted player. The server fits vaults
// and climbs to the ledge and the client doesn't, so those two are corrected.
func Course() Script {
	return Script{
		route: []leg{
			{"run", vec{-5, 0, 5}, 20},
			{"vault", vec{-2, 0, 5}, 18},
			{"run", vec{2, 0, 5}, 20},
			{"slide", vec{7, 0, 5}, 20},
			{"run", vec{9, 0, 1}, 22},
			{"climb", vec{9, 2, -1}, 30},
			{"run", vec{7, 0, -5}, 24},
			{"run", vec{1, 0, -5}, 30},
			{"vault", vec{-2, 0, -5}, 18},
			{"run", vec{-9, 0, -5}, 34},
			{"run", vec{-9, 0, 5}, 48},
		},
		newWorld: func() world {
			return func(int) []entity {
				return []entity{
					{ID: "fence", Type: "obstacle", Pos: vec{-3.5, 0, 5}},
					{ID: "pipe", Type: "obstacle", Pos: vec{4.5, 1, 5}},
					{ID: "wall", Type: "obstacle", Pos: vec{9, 0, 0}},
					{ID: "barrier", Type: "obstacle", Pos: vec{-0.5, 0, -5}},
				}
			}
		},
	}
}

// leg is a straight part of a lap, taken in one mode.
type leg struct {
	mode  string
	to    vec
	ticks int
}

// start is where a lap begins and ends.
func start(route []leg) vec { return route[len(route)-1].to }

// ledgeFit is the scene's bug: what only the server adds to the nth input of a move.
func ledgeFit(mode string, n int) vec {
	switch {
	case mode == "vault" && n == 4:
		return vec{0, 0.03, 0} // the hands meet the top
	case mode == "vault" && n == 12:
		return vec{0.04, 0, 0} // the feet clear the far side
	case mode == "climb" && n == 20:
		return vec{0, 0.06, 0}
	}
	return vec{}
}
