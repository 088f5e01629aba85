package snapshot

import (
	"cmp"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/snapshot/internal/client"
)

// assumedSides is the side of an entity's box, by the game's unit: a stream doesn't tell sizes. In any other unit it is 1.
var assumedSides = map[string]float64{"pixels": 32, "px": 32, "centimetres": 100, "centimeters": 100, "cm": 100} //nolint:misspell // a game may spell its unit either way

// Solids implements [model.Stage].
func (w *World) Solids(dst []model.Solid) []model.Solid {
	side := w.side()
	for _, e := range w.env.client.InOrder() {
		if s, ok := w.solid(e, side); ok {
			dst = append(dst, s)
		}
	}
	return dst
}

func (w *World) side() float64 { return cmp.Or(assumedSides[w.env.client.Unit()], 1) }

// solid is a cube around the drawn position, turned as the entity is.
func (w *World) solid(e *client.Entity, side float64) (model.Solid, bool) {
	c := w.env.client
	at := c.Placement(e)
	s := model.Solid{ID: e.ID(), Origin: at.Pos, Local: e.ID() == c.Self(), SizeAssumed: true}
	s.Parent, _ = e.Parent()
	rot := event.NoRotation
	if e.Turned(&at) {
		rot = at.Rot
		s.Heading = model.Turn(rot, event.Vec{0, 0, 1})
	}
	s.Box.Corner = at.Pos
	for axis := range s.Box.Edges {
		var edge event.Vec
		edge[axis] = side
		s.Box.Edges[axis] = model.Turn(rot, edge)
		s.Box.Corner = s.Box.Corner.Sub(s.Box.Edges[axis].Mul(0.5))
	}
	return s, at.Known && s.Box.Finite()
}

// Blend implements [model.Stage]. It leads from the drawn place to the newest on the wire.
func (w *World) Blend(id string) (from, to model.Box, ok bool) {
	v, _ := w.Entity(id)
	if v.Box == nil || !v.Wire.Known || v.Parent != "" {
		return from, to, false
	}
	from, to = *v.Box, *v.Box
	to.Corner = to.Corner.Add(v.Wire.Sub(v.Drawn.Vec))
	return from, to, from != to
}

// Eyes implements [model.Stage]. The camera is taken to be in the local player, if its rotation is sent.
func (w *World) Eyes() (at, ahead event.Vec, ok bool) {
	if e := w.env.client.ByID(w.env.client.Self()); e != nil {
		s, known := w.solid(e, 1)
		return s.Origin, s.Heading, known && s.Heading != event.Vec{}
	}
	return at, ahead, false
}
