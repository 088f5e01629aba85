package pose

import (
	"math"

	"ticktap/model"
	"ticktap/model/event"
)

const (
	// Many rigs have no vehicle, so a display is framed with the displays within rigReach blocks, and with whoever may hold it.
	rigReach, armReach = 3, 2
	// shrunk is the share of its frame below which a subject is framed anew. Above it the camera holds still.
	shrunk = 0.25
	// deepest bounds a chain of riders, which may be a cycle.
	deepest = 16
)

// Whole returns the bounds of all that is drawn.
func (s *Scene) Whole() (b Bounds) {
	for i := range s.Solids {
		b.addSolid(&s.Solids[i].Box)
	}
	return b
}

// addSolid takes a box in. It visits no corners, because it runs for a whole world in each frame.
func (b *Bounds) addSolid(box *model.Box) {
	var half event.Vec
	for i := range half {
		half[i] = (math.Abs(box.Edges[0][i]) + math.Abs(box.Edges[1][i]) + math.Abs(box.Edges[2][i])) / 2
	}
	centre := box.Centre()
	b.Add(centre.Sub(half))
	b.Add(centre.Add(half))
}

// Surroundings returns the bounds of the selected entity, its blend and its rig, and the id of the vehicle that carries it, or else its own.
func (s *Scene) Surroundings() (b Bounds, carrier string) {
	selected := s.Selected()
	if selected == nil {
		return b, ""
	}
	parents := map[string]string{}
	for i := range s.Solids {
		if solid := &s.Solids[i]; solid.Parent != "" {
			parents[solid.ID] = solid.Parent
		}
	}
	root := func(id string) string {
		for i := 0; i < deepest && parents[id] != ""; i++ {
			id = parents[id]
		}
		return id
	}
	carrier, centre := root(selected.ID), selected.Box.Centre()
	for i := range s.Solids {
		solid := &s.Solids[i]
		distance := solid.Box.Centre().Sub(centre).Len()
		near := distance < armReach || solid.Display && distance < rigReach
		if selected.Display && near || root(solid.ID) == carrier {
			b.addSolid(&solid.Box)
		}
	}
	for i := range s.blend {
		b.addSolid(&s.blend[i])
	}
	if selected.SizeAssumed { // its box says nothing of the game's scale, but the world does
		whole := s.Whole()
		reach := max(2*selected.Box.Edges[0].Len(), whole.Radius()/4)
		b.Add(centre.Add(event.Vec{reach, 0, reach}))
		b.Add(centre.Sub(event.Vec{reach, 0, reach}))
	}
	return b, carrier
}

// Tracker keeps a subject in view. It moves with an anchor and remembers the room that the subject has needed,
// so that a swinging part is seen to swing. Its zero value has seen nothing.
type Tracker struct {
	anchor event.Vec
	room   Bounds
}

// Track takes the subject's bounds at this moment. carried is true if anchor is the same thing as last time.
func (t *Tracker) Track(subject Bounds, anchor event.Vec, carried bool) {
	if !subject.filled {
		return
	}
	if way := anchor.Sub(t.anchor); carried {
		t.room.low, t.room.high = t.room.low.Add(way), t.room.high.Add(way)
	}
	elsewhere := !carried && subject.Centre().Sub(t.room.Centre()).Len() > t.room.Radius()
	t.anchor = anchor
	t.room.Add(subject.low)
	t.room.Add(subject.high)
	if elsewhere || !(max(subject.Radius(), leastRadius) > shrunk*t.room.Radius()) {
		t.room = subject
	}
}

// Floor is the height of the lowest point that the subject has reached.
func (t *Tracker) Floor() float64 { return t.room.low[1] }

// Aim frames the subject as closely as the orbit's pitch allows, from any yaw. The picture's width is aspect times its height.
func (t *Tracker) Aim(o *Orbit, aspect float64) {
	if !t.room.filled {
		return
	}
	half := t.room.high.Sub(t.room.low).Mul(0.5)
	radius, height := max(math.Hypot(half[0], half[2]), leastRadius), half[1]
	sin, cos := math.Sincos(math.Abs(o.Pitch) * math.Pi / 180)
	slope := math.Tan(orbitView * math.Pi / 360)
	o.Target, o.Distance = t.room.Centre(), radius/math.Sin(math.Atan(slope*aspect))+height*sin
	// The rims of the cylinder around the subject must pass under the top and bottom of the picture.
	for _, rim := range [4][2]float64{{radius, height}, {radius, -height}, {-radius, height}, {-radius, -height}} {
		up, nearer := rim[1]*cos-rim[0]*sin, rim[0]*cos+rim[1]*sin
		o.Distance = max(o.Distance, math.Abs(up)/slope+nearer)
	}
	o.Zoom(1)
}
