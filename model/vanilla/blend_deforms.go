package vanilla

import (
	"fmt"
	"math"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/quat"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// A turn of smallTurn degrees takes a pivot 2% of its radius out of place, and one of wideTurn 10%.
	smallTurn, wideTurn = 25, 50
	// A drift of plainDrift blocks is seen in a wide turn, and one of farDrift in any.
	plainDrift, farDrift = 0.1, 0.25
	// samePoint is the share of a step by which a point may move and still count as held in place.
	samePoint = 0.03
	// plainBend is the share of its size by which a model must bend to be seen to.
	plainBend = 0.1
	// A bend is no side effect of the motion if it is over detourShare of the change from end to end,
	// or if the two rotations together turn by less than cancelledShare of their sum.
	detourShare, cancelledShare = 0.4, 0.6
)

// blendDeforms finds blends that leave the way between their ends, because a transform's parts blend separately.
type blendDeforms struct{ swings slot.Table[swing] }

// swing is a blend that both turned and translated a model.
type swing struct {
	packet int
	// from is its first translation, and pivot a point of its axis.
	from, pivot event.Vec
	// step is the change of the translation, and middleStep the way of the model's middle.
	step, middleStep event.Vec
}

func (r *blendDeforms) clone() detector { return &blendDeforms{r.swings.Clone()} }

func (r *blendDeforms) onForget(*env) { r.swings.Clear() }

func (r *blendDeforms) onDisplayUpdate(w *env, e *client.Entity, u *update) {
	b := &e.Display.Blend
	if !u.Changed.Has(rotationFields) || !u.whole || !u.Blends(b) {
		return
	}
	// The ends as they were sent: a blend that is cut short starts elsewhere, but that isn't this fault.
	from, to := &u.Old.To, &b.To
	if !turnsFar(&from.LeftRotation, &to.LeftRotation) && !turnsFar(&from.RightRotation, &to.RightRotation) {
		return
	}
	if !drawable(from) || !drawable(to) {
		return
	}
	sent := client.Blend{From: *from, To: *to}
	half := sent.At(0.5)
	if !checkSplit(w, e, u, &half) {
		r.checkPivot(w, e, u, &half)
	}
}

func turnsFar(a, b *event.Quat) bool {
	const halfAngle = smallTurn * degree / 2
	return math.Abs(quat.Dot(a, b)) < 1-halfAngle*halfAngle/2
}

// drawable reports whether a transform has a size, and no fault that another rule names.
func drawable(t *event.Transform) bool {
	unit := func(q *event.Quat) bool { return math.Abs(quat.Dot(q, q)-1) <= wrongSize }
	size := t.Scale.Len()
	return unit(&t.LeftRotation) && unit(&t.RightRotation) && size > 0 && size+t.Translation.Len() < hugeBlocks
}

// shaped turns and scales a point of a model, and placed also translates it.
func shaped(t *event.Transform, p event.Vec) event.Vec {
	p = model.Turn(t.RightRotation, p)
	return model.Turn(t.LeftRotation, event.Vec{p[0] * t.Scale[0], p[1] * t.Scale[1], p[2] * t.Scale[2]})
}

func placed(t *event.Transform, p event.Vec) event.Vec { return shaped(t, p).Add(t.Translation) }

// wholeRotation is the right rotation followed by the left.
func wholeRotation(t *event.Transform) event.Quat {
	return model.Pose{Rot: t.LeftRotation}.Compose(model.Pose{Rot: t.RightRotation}).Rot
}

func inverse(q event.Quat) event.Quat { return event.Quat{-q[0], -q[1], -q[2], q[3]} }

// checkSplit compares the middle of a blend with one that turns the model as a whole, and reports whether it differs.
func checkSplit(w *env, e *client.Entity, u *update, half *event.Transform) bool {
	b := &e.Display.Blend
	from, to := &u.Old.To, &b.To
	first, last := wholeRotation(from), wholeRotation(to)
	between := model.Slerp(first, last, 0.5)
	var bend, change, size float64
	for _, edge := range [...]event.Vec{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
		start, end := shaped(from, edge), shaped(to, edge)
		stretched := model.Turn(inverse(first), start).Add(model.Turn(inverse(last), end)).Mul(0.5)
		bend = max(bend, shaped(half, edge).Sub(model.Turn(between, stretched)).Len())
		change, size = max(change, end.Sub(start).Len()), max(size, start.Len(), end.Len())
	}
	if change < samePoint*size { // the same shape, however it is split
		bend = 0
		for _, edge := range [...]event.Vec{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
			bend = max(bend, shaped(half, edge).Sub(shaped(from, edge)).Len())
		}
	}
	left, right := model.Arc(from.LeftRotation, to.LeftRotation).Len(), model.Arc(from.RightRotation, to.RightRotation).Len()
	cancelled := model.Arc(first, last).Len() < cancelledShare*(left+right)
	if bend <= max(plainBend*size, visibleStep) || !cancelled && bend <= detourShare*change {
		return false
	}
	s := model.Sighting{Rule: rule.BlendDeforms, At: u.At, Size: bend, Packets: [3]int{u.Old.Packet, u.Starter}}
	if f := w.raiseRated(e, mainVariant, s, true); f != nil {
		f.Message = fmt.Sprintf("%s bends by %.2f blocks in mid-blend: its start and end are split differently between scale, left_rotation (which turns %.0f degrees) and right_rotation (%.0f)",
			e.Title(), bend, left/degree, right/degree)
		f.Numbers = []model.Figure{{Name: "distance", Value: bend}, {Name: "left_degrees", Value: left / degree}, {Name: "right_degrees", Value: right / degree}}
		f.Fix = "Keep right_rotation fixed, and set the parts yourself (Display#setTransformation). A matrix (#setTransformationMatrix) may be split differently each time."
	}
	return true
}

// checkPivot looks for a point that both ends hold in place. The translation goes in a line where it would need an arc.
func (r *blendDeforms) checkPivot(w *env, e *client.Entity, u *update, half *event.Transform) {
	b := &e.Display.Blend
	from, to := &u.Old.To, &b.To
	arc := model.Arc(wholeRotation(from), wholeRotation(to))
	angle := arc.Len()
	if angle < smallTurn*degree {
		return
	}
	axis := arc.Mul(1 / angle)
	// Motion along the axis is blended rightly, so it is left out.
	across := func(v event.Vec) event.Vec { return v.Sub(axis.Mul(v.Dot(axis))) }
	way := func(p event.Vec) event.Vec { return across(placed(to, p).Sub(placed(from, p))) }
	step := way(event.Vec{})
	slack := samePoint * step.Len()
	now := swing{
		packet: b.Packet, from: from.Translation, step: step, middleStep: way(blockMiddle),
		pivot: across(from.Translation).Add(step.Mul(0.5)).Add(axis.Cross(step).Mul(0.5 / math.Tan(angle/2))),
	}
	stored := r.swings.Of(e.Slot)
	last := *stored
	*stored = now

	// Any turn with a move holds some point in place. It was meant to if it is a mark on a block, or is held again.
	goesOn := last.packet == u.Old.Packet && last.from.Sub(to.Translation).Len() > slack && last.step.Sub(step).Len() > slack
	block := e.Kind.Name == "block_display"
	drift, ofModel := step.Len()/2*math.Tan(angle/4), true
	switch {
	case block && goesOn && now.middleStep.Sub(last.middleStep).Len() < slack: // it spins while it travels
		drift = placed(half, blockMiddle).Sub(placed(from, blockMiddle).Add(placed(to, blockMiddle)).Mul(0.5)).Len()
	case block && holdsMark(way, slack):
	case goesOn && now.pivot.Sub(last.pivot).Len() < slack:
		ofModel = false
	default:
		return
	}
	if !(drift > visibleStep) {
		return
	}
	seen := angle > wideTurn*degree && drift > plainDrift || ofModel && drift > farDrift
	s := model.Sighting{Rule: rule.BlendDeforms, At: u.At, Size: drift, Packets: [3]int{u.Old.Packet, u.Starter}}
	if f := w.raiseRated(e, secondVariant, s, seen && (ofModel || b.Duration > shortFrame)); f != nil {
		f.Message = fmt.Sprintf("%s leaves its pivot by %.2f blocks in mid-blend: it turns %.0f degrees, but its translation goes in a straight line", e.Title(), drift, angle/degree)
		f.Numbers = []model.Figure{{Name: "distance", Value: drift}, {Name: "turn_degrees", Value: angle / degree}}
		f.Fix = "Turn it in steps of 20 degrees or less. Or put the entity at the pivot, keep the translation fixed and turn its yaw. An item display turns about its middle by itself."
	}
}

// holdsMark reports whether a block's middle, or a corner or the middle of an edge or face, moves by less than slack.
func holdsMark(way func(event.Vec) event.Vec, slack float64) bool {
	for i := range 27 {
		if way(event.Vec{float64(i % 3), float64(i / 3 % 3), float64(i / 9)}.Mul(0.5)).Len() < slack {
			return true
		}
	}
	return false
}
