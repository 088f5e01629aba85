package snapshot

import (
	"fmt"
	"math"

	"ticktap/model"
	"ticktap/model/body"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

// hardSnap finds entities that the client moves at once, though no teleport was declared.
type hardSnap struct{}

var _ interface {
	snappedHook
	bodyUpdatedHook
} = hardSnap{}

func (r hardSnap) clone() detector { return r }

func (r hardSnap) snapped(in *env, a *client.Arrival, e *client.Entity, distance float64) {
	if f := r.raise(in, a, e, distance); f != nil {
		f.Message = fmt.Sprintf("%s jumped %.4g between two snapshots, past snap_distance %g, with no teleport declared", e.ID(), distance, in.client.SnapDistance())
		f.Numbers = []model.Figure{{Name: "distance", Value: distance}}
	}
}

func (r hardSnap) bodyUpdated(in *env, a *client.Arrival, e *client.Entity, o body.Outcome) {
	if !o.HardSnap {
		return
	}
	f := r.raise(in, a, e, o.Error)
	if f == nil {
		return
	}
	const degrees = 180 / math.Pi
	set := in.client.BodySettings()
	f.Numbers = []model.Figure{{Name: "distance", Value: o.Error}, {Name: "angle_degrees", Value: o.Angle * degrees}}
	f.Message = fmt.Sprintf("%s was drawn %.4g from its new position, past hard_snap_distance %g", e.ID(), o.Error, set.SnapDistance)
	if o.Error <= set.SnapDistance {
		f.Message = fmt.Sprintf("%s was drawn %.0f° from its new rotation, past hard_snap_angle %.0f°", e.ID(), o.Angle*degrees, set.SnapAngle*degrees)
	}
}

func (hardSnap) raise(in *env, a *client.Arrival, e *client.Entity, size float64) *model.Finding {
	in.ledger.Counters.HardSnaps++
	return in.ledger.Raise(model.Sighting{Rule: rule.HardSnap, Group: e.Type(), Entity: e.ID(), At: a.At, Size: size, Packets: [3]int{a.Number}})
}
