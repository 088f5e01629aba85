package client

import (
	"strings"
	"unicode/utf8"

	"ticktap/model"
	"ticktap/model/event"
)

// Text is drawn at 40 pixels to a block. Most letters are 6 wide, and a line is 10 high and wraps at 200.
const textPixel, letterWidth, lineHeight, lineWidth = 0.025, 6, 10, 200

// The height of a player's eyes.
const (
	StandingEyes  = 1.62
	crouchingEyes = 1.27
)

// EyeHeight is that of a player above the feet.
func (e *Entity) EyeHeight() float64 {
	if e.Crouches() {
		return crouchingEyes
	}
	return StandingEyes
}

// Solid returns e as it is drawn now, or false if that isn't known.
func (w *World) Solid(e *Entity) (s model.Solid, ok bool) {
	root := e.Root()
	if placed := e.Placed && root.Placed; !placed || root.Class == Simulated && !root.Steered {
		return s, false
	}
	pose := w.drawn(e)
	s = model.Solid{ID: e.Key, Origin: pose.Pos, Local: e == w.Self, Hidden: e.Invisible || e.IsInteraction()}
	if e.Vehicle != nil {
		s.Parent = e.Vehicle.Key
	}
	if d := e.Display; d != nil {
		now := d.Blend.At(w.progress(e))
		s.Box, s.Origin = w.displayBox(e, pose, &now)
		s.Display, s.Hidden = true, !w.shown(e)
	} else {
		s.Box, s.SizeAssumed = hitbox(e, pose.Pos), e.Kind.Width == 0 && !e.IsInteraction()
		s.Heading = Orient(event.Vec{0, 0, 1}, pose.Look)
	}
	return s, s.Box.Finite()
}

// BlendBoxes returns where e's glide and blend come from and go to, or false if it is at rest.
// The start of a glide isn't kept, so from is where the last tick began.
func (w *World) BlendBoxes(e *Entity) (from, to model.Box, ok bool) {
	root := e.Root()
	end := e.Pose
	if e == root {
		end = e.Destination()
	} else {
		end.Pos = end.Pos.Add(root.Destination().Pos.Sub(root.Pose.Pos))
	}
	if d := e.Display; d == nil {
		from, to = hitbox(e, e.Old.Pos), hitbox(e, end.Pos)
	} else if w.blending(e) {
		from, _ = w.displayBox(e, e.Old, &d.Blend.From)
		to, _ = w.displayBox(e, end, &d.Blend.To)
	} else {
		from, _ = w.displayBox(e, e.Old, &d.Blend.To)
		to, _ = w.displayBox(e, end, &d.Blend.To)
	}
	return from, to, from != to && from.Finite() && to.Finite()
}

// Eyes returns the player's camera.
func (w *World) Eyes() (at, ahead event.Vec, ok bool) {
	if w.Self == nil || !w.Self.Placed {
		return at, ahead, false
	}
	pose := w.drawn(w.Self)
	return pose.Pos.Add(event.Vec{0, w.Self.EyeHeight()}), Orient(event.Vec{0, 0, 1}, pose.Look), true
}

// hitbox is never turned.
func hitbox(e *Entity, at event.Vec) model.Box {
	width, height := e.Hitbox()
	return model.Upright(at, width, height)
}

// displayBox puts a display's model through a transform as the client does. A billboard with no known camera keeps the entity's angles.
func (w *World) displayBox(e *Entity, pose Pose, t *event.Transform) (box model.Box, origin event.Vec) {
	look, _ := w.Facing(e.Display.Blend.Billboard, pose.Look)
	facing := RotationOf(look)
	left := multiply(&facing, &t.LeftRotation)
	origin = pose.Pos.Add(rotate(&facing, t.Translation))
	box.Corner = origin
	corner, size := modelOf(e)
	for axis := range box.Edges {
		var unit event.Vec
		unit[axis] = 1
		unit = rotate(&t.RightRotation, unit)
		unit = rotate(&left, event.Vec{unit[0] * t.Scale[0], unit[1] * t.Scale[1], unit[2] * t.Scale[2]})
		box.Corner, box.Edges[axis] = box.Corner.Add(unit.Mul(corner[axis])), unit.Mul(size[axis])
	}
	return box, origin
}

// modelOf returns the lowest corner and the size of a display's model before its transform.
func modelOf(e *Entity) (corner, size event.Vec) {
	switch e.Kind.Name {
	case "item_display":
		return event.Vec{-0.5, -0.5, -0.5}, event.Vec{1, 1, 1}
	case "text_display":
		widest, lines := 0, 0
		for line := range strings.SplitSeq(e.content, "\n") {
			width := letterWidth * utf8.RuneCountInString(line)
			widest, lines = max(widest, min(width, lineWidth)), lines+1+max(0, width-1)/lineWidth
		}
		size = event.Vec{float64(widest+1) * textPixel, float64(lines*lineHeight) * textPixel}
		return event.Vec{-size[0] / 2}, size
	}
	return event.Vec{}, event.Vec{1, 1, 1}
}

// rotate turns v by q. The client doesn't normalise, so it also scales v by the square of q's length.
func rotate(q *event.Quat, v event.Vec) event.Vec {
	axis, w := event.Vec{q[0], q[1], q[2]}, q[3]
	return v.Mul(w*w - axis.Dot(axis)).Add(axis.Mul(2 * axis.Dot(v))).Add(axis.Cross(v).Mul(2 * w))
}
