package follower

import (
	"math"
	"slices"

	"ticktap/model/event"
)

const (
	// Reach is the furthest that a follower is looked for from a player, in blocks.
	Reach = 8
	// cell is as wide as a search, which therefore touches four.
	cell    = 2 * Reach
	buckets = 256
)

// Grid finds the points near a place. It is meant to be refilled on every tick, and then doesn't allocate.
type Grid struct {
	// heads and next are indexes into points, plus one.
	heads  [buckets]int32
	points []gridPoint
}

type gridPoint struct {
	pos                 vec
	index, next, bucket int32
}

func cellOf(x float64) int { return int(math.Floor(x / cell)) }

// bucket tiles the world, so that the four cells of a search never share one.
func bucket(x, z int) int { return x&15<<4 | z&15 }

// Clear removes all points.
func (g *Grid) Clear() {
	for i := range g.points {
		g.heads[g.points[i].bucket] = 0
	}
	g.points = g.points[:0]
}

// Add puts a point in the grid under an index of the caller's.
func (g *Grid) Add(index int, pos event.Vec) {
	b := bucket(cellOf(pos[0]), cellOf(pos[2]))
	head := &g.heads[b]
	g.points = append(g.points, gridPoint{})
	p := &g.points[len(g.points)-1]
	p.pos, p.index, p.next, p.bucket = pos, int32(index), *head, int32(b)
	*head = int32(len(g.points))
}

// Near calls visit with the index of each point within [Reach] of pos, until it returns false.
func (g *Grid) Near(pos event.Vec, visit func(index int) bool) {
	x, z := cellOf(pos[0]-Reach), cellOf(pos[2]-Reach)
	for corner := range 4 {
		for i := g.heads[bucket(x+corner&1, z+corner>>1)]; i > 0; i = g.points[i-1].next {
			if p := &g.points[i-1]; p.pos.Sub(pos).LenSqr() <= Reach*Reach && !visit(int(p.index)) {
				return
			}
		}
	}
}

// Clone returns an independent copy.
func (g Grid) Clone() Grid {
	g.points = slices.Clone(g.points)
	return g
}
