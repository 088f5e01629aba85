package snapshot

import (
	"fmt"
	"math"

	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

// fixedPointLength is where a quaternion must be in whole numbers that the game's client scales down. The least such scale is 100.
const fixedPointLength = 50

// badRotation finds quaternions that are not of length 1.
type badRotation struct{}

var _ appliedHook = badRotation{}

func (r badRotation) clone() detector { return r }

func (badRotation) applied(in *env, a *client.Arrival) {
	habits := in.client.Habits()
	for i := range a.Snapshot.Entities {
		u := &a.Snapshot.Entities[i]
		if u.RotExcess == 0 {
			continue
		}
		e, length := in.client.ByID(u.ID), 1+u.RotExcess
		if scaled := habits.Decoding != "" && length > fixedPointLength; scaled || e == nil {
			continue
		}
		f := in.ledger.Raise(model.Sighting{Rule: rule.BadRotation, Group: e.Type(), Entity: u.ID, At: a.At, Size: math.Abs(u.RotExcess), Packets: [3]int{a.Number}})
		if f == nil {
			continue
		}
		f.Numbers = []model.Figure{{Name: "length", Value: length}}
		if f.Message = fmt.Sprintf("%s got a quaternion of length %.3g, not 1", u.ID, length); length == 0 {
			f.Message = u.ID + " got a quaternion that is zero"
		}
		if habits.Guessed { // the four numbers may be something else
			f.Severity = rule.Info
		}
	}
}
