package model

// Smoothness measures how well an assumed client copes, for comparing its settings.
type Smoothness struct {
	// Moving counts the entity ticks of buffered motion, and Frozen those of
	// them in which the buffer had run dry. Warm-up and rest are in neither.
	Moving, Frozen int
	// Jump is the furthest that a snapshot made an entity's drawn position jump.
	Jump float64
	// BodyError sums the errors that bodies had when their BodyUpdates came.
	BodyError   float64
	BodyUpdates int
}
