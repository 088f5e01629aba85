package snapshot

import (
	"fmt"
	"math"

	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

// hardSnap finds entities that the client moves at once, though no teleport was declared.
type hardSnap struct{}

var _ snappedHook = hardSnap{}

func (r hardSnap) clone() detector { return r }

func (hardSnap) snapped(in *env, e *client.Entity, s client.Snap) {
	in.ledger.Counters.HardSnaps++
	f := in.ledger.Raise(model.Sighting{Rule: rule.HardSnap, Group: e.Type(), Entity: e.ID(), At: s.At, Size: s.Distance, Packets: [3]int{s.Packet}})
	if f == nil {
		return
	}
	f.Numbers = []model.Figure{{Name: "distance", Value: s.Distance}}
	if !s.Body {
		f.Message = fmt.Sprintf("%s jumped %.4g between two snapshots, past snap_distance %.4g, with no teleport declared", e.ID(), s.Distance, s.Limit)
		return
	}
	if in.client.GuessesSpring() {
		f.Severity = rule.Info
	}
	const degrees = 180 / math.Pi
	f.Numbers = append(f.Numbers, model.Figure{Name: "angle_degrees", Value: s.Angle * degrees})
	f.Message = fmt.Sprintf("%s was drawn %.4g from its new position, past hard_snap_distance %.4g", e.ID(), s.Distance, s.Limit)
	if s.Distance <= s.Limit {
		f.Message = fmt.Sprintf("%s was drawn %.0f° from its new rotation, past hard_snap_angle %.0f°", e.ID(), s.Angle*degrees, in.client.BodySettings().SnapAngle*degrees)
	}
}
