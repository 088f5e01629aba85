package model

import (
	"encoding/json"

	"ticktap/model/event"
)

// Box is a cuboid in the world. It may be flat, or sheared by a transform.
type Box struct {
	// Edges lead from Corner along the model's own x, y and z.
	Corner event.Vec
	Edges  [3]event.Vec
}

// Upright returns a box of a size that stands on a point.
func Upright(foot event.Vec, width, height float64) Box {
	return Box{foot.Sub(event.Vec{width / 2, 0, width / 2}), [3]event.Vec{{width}, {0, height}, {0, 0, width}}}
}

// Corners returns all eight. Bits 0, 1 and 2 of a corner's index say whether it is at the far end of x, y and z.
func (b *Box) Corners() (all [8]event.Vec) {
	all[0] = b.Corner
	for axis, edge := range b.Edges {
		for i := range 1 << axis {
			all[i+1<<axis] = all[i].Add(edge)
		}
	}
	return all
}

// Centre is the middle of the box.
func (b *Box) Centre() event.Vec {
	return b.Corner.Add(b.Edges[0].Add(b.Edges[1]).Add(b.Edges[2]).Mul(0.5))
}

// Finite reports whether the box has a place and a size.
func (b *Box) Finite() bool { return At(b.Centre()).Known }

// MarshalJSON implements [json.Marshaler]: a box is its corners.
func (b Box) MarshalJSON() ([]byte, error) {
	var points [8]Point
	for i, corner := range b.Corners() {
		points[i] = At(corner)
	}
	return json.Marshal(points)
}

// Solid is an entity as a view in three dimensions shows it.
type Solid struct {
	ID, Parent string
	Box        Box
	// Origin is the point that it turns about. Heading is the way it faces, of length 1, or 0 if its box shows that or it is unknown.
	Origin, Heading event.Vec
	// Display is true for a Minecraft display, and Local for the player whose connection this is.
	Display, Local bool
	// Hidden is true if the player can't see it.
	Hidden bool
	// SizeAssumed is true if the game doesn't tell how large it is.
	SizeAssumed bool
}

// Stage is a [World] whose entities can be shown in three dimensions.
type Stage interface {
	// Solids appends the entities whose drawn pose is known, in the order of [World.Entities].
	Solids(dst []Solid) []Solid
	// Blend returns the boxes that an entity is on its way from and to, or false if it is at rest.
	Blend(id string) (from, to Box, ok bool)
	// Eyes returns the player's camera, or false if that isn't known. ahead has length 1.
	Eyes() (at, ahead event.Vec, ok bool)
}
