package model

import (
	"math"
	"testing"

	"ticktap/model/event"
)

func TestPosesTurnByTheShortestArc(t *testing.T) {
	// A quarter turn about y, written the long way round.
	quarter := Pose{event.Vec{2, 0, 0}, event.Quat{0, -math.Sqrt2 / 2, 0, -math.Sqrt2 / 2}}
	got := Pose{Rot: event.NoRotation}.Toward(quarter, 0.5).Compose(Pose{event.Vec{0, 0, math.Sqrt2}, quarter.Rot})
	if got.Pos.Sub(event.Vec{2, 0, 1}).Len() > 1e-9 || math.Abs(Arc(event.NoRotation, got.Rot)[1]-0.75*math.Pi) > 1e-9 {
		t.Error(got)
	}
}
