package snapshot

import (
	"fmt"
	"math"

	"ticktap/model"
	"ticktap/model/body"
	"ticktap/model/event"
	"ticktap/model/rule"
)

func (w *World) hardSnap(a *arrival, e *entity, size float64) *model.Finding {
	w.ledger.Counters.HardSnaps++
	return w.ledger.Raise(model.Sighting{Rule: rule.HardSnap, Group: e.kind, Entity: e.id, At: a.At, Size: size, Packets: [3]int{a.Number}})
}

// snapPast notes two samples that are too far apart to blend.
func (w *World) snapPast(a *arrival, e *entity, from event.Vec) {
	e.ease.from = e.Pose
	distance := e.Pos.Sub(from).Len()
	if f := w.hardSnap(a, e, distance); f != nil {
		f.Message = fmt.Sprintf("%s jumped %.4g between two snapshots, past snap_distance %g, with no teleport declared", e.id, distance, w.set.snapDistance)
		f.Numbers = []model.Figure{{Name: "distance", Value: distance}}
	}
}

// snapBody notes an error that is too large for the spring.
func (w *World) snapBody(a *arrival, e *entity, o body.Outcome) {
	f := w.hardSnap(a, e, o.Error)
	if f == nil {
		return
	}
	const degrees = 180 / math.Pi
	f.Numbers = []model.Figure{{Name: "distance", Value: o.Error}, {Name: "angle_degrees", Value: o.Angle * degrees}}
	f.Message = fmt.Sprintf("%s was drawn %.4g from its new position, past hard_snap_distance %g", e.id, o.Error, w.set.body.SnapDistance)
	if o.Error <= w.set.body.SnapDistance {
		f.Message = fmt.Sprintf("%s was drawn %.0f° from its new rotation, past hard_snap_angle %.0f°", e.id, o.Angle*degrees, w.set.body.SnapAngle*degrees)
	}
}
