// Package plot reads from an entity what the plots of the screen and of the reports show.
package plot

import (
	"time"

	"ticktap/internal/app/digest"
	"ticktap/model"
	"ticktap/model/event"
)

// settling is how long a new display may wait for its first tick. The transform that it gets then is no change.
const settling = 100 * time.Millisecond

// Sample is an entity at a moment.
type Sample struct {
	ID                     string
	State                  model.State
	Wire, Drawn, Predicted model.Point
	// Seen is where the real client drew it, if one of its frames is known to have come at this moment.
	Seen model.Point
	// Model is where a display's transform puts it.
	Model model.Point
	// Turn is the rotation of a display's transform, or of a body, as an axis whose length is the angle in degrees.
	Turn, Scale model.Point
	Yaw, Pitch  model.Measure
	// Speed is that of the fastest corner of a display's model, as drawn.
	Speed, Error, Depth model.Measure
	// Updates counts the positions that have arrived.
	Updates int
	// Transformed is the packet that last gave a display a transform or started its blend.
	Transformed int
	// Box is the part of a display that moves by itself, or nil.
	Box *model.Box
}

// SampleOf leaves out Seen and a display's own Speed, which need earlier samples.
func SampleOf(e *model.Entity) Sample {
	s := Sample{
		ID: e.ID, State: e.State, Wire: e.Wire, Drawn: e.Drawn, Predicted: e.Predicted,
		Yaw: e.Yaw, Pitch: e.Pitch, Speed: e.Speed, Error: e.Error, Depth: e.Depth, Updates: e.Updates,
	}
	if e.Rot != nil {
		s.Turn = digest.Turn(*e.Rot)
	}
	if d := e.Display; d != nil && (d.Shown || e.Age >= settling) {
		both := model.Pose{Rot: d.Now.LeftRotation}.Compose(model.Pose{Rot: d.Now.RightRotation})
		s.Model, s.Turn, s.Scale = d.Origin, digest.Turn(both.Rot), model.At(d.Now.Scale)
		s.Transformed = max(d.Packets.Translation, d.Packets.Scale, d.Packets.LeftRotation, d.Packets.RightRotation, d.Packets.Delay)
		// A billboard turns with the camera, which is no motion of its own.
		if s.Box = e.Box; d.Billboard != event.BillboardFixed && d.Origin.Known {
			s.Box = &model.Box{Corner: d.Origin.Vec}
		}
	}
	return s
}
