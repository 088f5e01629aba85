package vanilla

import (
	"fmt"
	"math"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/quat"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// A model's size is off by roundingError when its quaternion has two decimals, and is seen to be off from wrongSize.
const roundingError, wrongSize = 0.015, 0.05

// badRotation finds a quaternion that is not of length 1. The client scales the model by its length squared.
type badRotation struct{}

func (r *badRotation) clone() detector { return r }

func (*badRotation) onDisplayUpdate(w *env, e *client.Entity, u *update) {
	d := e.Display
	if !u.visible || !u.Set.Has(rotationFields|event.FieldScale|event.FieldViewRange) {
		return
	}
	v := &d.Values
	left, right := quat.Dot(&v.LeftRotation, &v.LeftRotation), quat.Dot(&v.RightRotation, &v.RightRotation)
	size := left * right
	off := math.Abs(size - 1)
	if off <= roundingError || !model.Number(size).Known { // the latter is bad-metadata
		return
	}
	name, q, packet := "left_rotation", v.LeftRotation, d.Packets.LeftRotation
	if math.Abs(right-1) > math.Abs(left-1) {
		name, q, packet = "right_rotation", v.RightRotation, d.Packets.RightRotation
	}
	s := model.Sighting{Rule: rule.BadRotation, At: u.At, Size: off, Packets: [3]int{packet}}
	f := w.raiseRated(e, mainVariant, s, off > wrongSize && v.Scale != event.Vec{})
	if f == nil {
		return
	}
	length, effect := math.Sqrt(quat.Dot(&q, &q)), fmt.Sprintf("it is drawn at %.4g times its size", size)
	if size == 0 {
		effect = "nothing is drawn"
	}
	f.Message = fmt.Sprintf("%s has the %s %s, whose length is %.4g and not 1, so %s", e.Title(), name, quatText(q), length, effect)
	f.Numbers = []model.Figure{{Name: "length", Value: length}, {Name: "size_factor", Value: size}}
	f.Fix = rotationFix(q)
}

// rotationFix guesses what a bad quaternion was meant to be.
func rotationFix(q event.Quat) string {
	axis, angle := event.Vec{q[0], q[1], q[2]}, q[3]
	switch {
	case q == event.Quat{}:
		return "For no rotation, send [0,0,0,1]: new Quaternionf() gives that."
	case math.Abs(axis.Len()-1) < roundingError:
		unit := "radians"
		if math.Abs(angle) > 2*math.Pi+roundingError {
			unit, angle = "degrees", angle*math.Pi/180
		}
		meant := model.Spin(event.NoRotation, axis.Mul(angle/axis.Len()))
		return fmt.Sprintf("This looks like an axis and an angle in %s. As a quaternion that is %s: Quaternionf#rotationAxis makes it from radians.", unit, quatText(meant))
	}
	return rule.Minecraft.Only(rule.BadRotation.Fix)
}

// quatText has no spaces, so that no line ends inside it.
func quatText(q event.Quat) string {
	for i, v := range q {
		q[i] = math.Round(v*1e4)/1e4 + 0 // adding 0 turns -0 into 0
	}
	return fmt.Sprintf("[%.4g,%.4g,%.4g,%.4g]", q[0], q[1], q[2], q[3])
}
