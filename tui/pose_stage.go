package tui

import (
	"slices"

	"ticktap/model"
	"ticktap/model/event"
)

// shownStage is a world as the pose view shows it: without what the filter hides, and a flat game laid on the ground as on the map.
type shownStage struct {
	model.Stage
	// only is nil if nothing is hidden.
	only map[string]bool
	flat bool
}

// stage returns false if the world has no boxes.
func (s *scene) stage() (shownStage, bool) {
	if s.conn == nil {
		return shownStage{}, false
	}
	world, ok := s.conn.World.(model.Stage)
	stage := shownStage{Stage: world, flat: s.flat()}
	if s.narrowing != "" {
		stage.only = make(map[string]bool, len(s.entities))
		for i := range s.entities {
			stage.only[s.entities[i].ID] = true
		}
	}
	return stage, ok
}

// flat reports whether the game has only x and y: its every z is 0.
func (s *scene) flat() bool {
	usesZ := func(e model.Entity) bool { return e.Wire.Vec[2] != 0 || e.Drawn.Vec[2] != 0 }
	return s.kind().MayBeFlat && !slices.ContainsFunc(s.entities, usesZ)
}

// facingOf is the way that a rotation faces: from z, unless it is a flat game's angle, which turns x about z.
func facingOf(q event.Quat, flat bool) event.Vec {
	if flat && q[0] == 0 && q[1] == 0 {
		return model.Turn(q, event.Vec{1})
	}
	return model.Turn(q, event.Vec{0, 0, 1})
}

// place returns where a point or a direction of the game is on the stage.
func (s *shownStage) place(v event.Vec) event.Vec {
	if s.flat {
		return event.Vec{v[0], -v[2], v[1]}
	}
	return v
}

func (s *shownStage) placeBox(b model.Box) model.Box {
	return model.Box{Corner: s.place(b.Corner), Edges: [3]event.Vec{s.place(b.Edges[0]), s.place(b.Edges[1]), s.place(b.Edges[2])}}
}

// outOfPlane reports whether a heading is only what an angle in a flat game leaves of z.
func (s *shownStage) outOfPlane(heading event.Vec) bool {
	return s.flat && heading[0] == 0 && heading[1] == 0
}

// Solids implements [model.Stage].
func (s *shownStage) Solids(dst []model.Solid) []model.Solid {
	if dst = s.Stage.Solids(dst); s.only != nil {
		dst = slices.DeleteFunc(dst, func(solid model.Solid) bool { return !s.only[solid.ID] })
	}
	for i := 0; s.flat && i < len(dst); i++ {
		solid := &dst[i]
		if solid.Heading[2] != 0 && s.outOfPlane(solid.Heading) {
			solid.Heading = solid.Box.Edges[0].Mul(1 / solid.Box.Edges[0].Len())
		}
		solid.Box, solid.Origin, solid.Heading = s.placeBox(solid.Box), s.place(solid.Origin), s.place(solid.Heading)
	}
	return dst
}

// Blend implements [model.Stage].
func (s *shownStage) Blend(id string) (from, to model.Box, ok bool) {
	from, to, ok = s.Stage.Blend(id)
	return s.placeBox(from), s.placeBox(to), ok && (s.only == nil || s.only[id])
}

// Eyes implements [model.Stage]. A flat game is seen from above, not from its player.
func (s *shownStage) Eyes() (at, ahead event.Vec, ok bool) {
	at, ahead, ok = s.Stage.Eyes()
	return at, ahead, ok && !s.flat
}
