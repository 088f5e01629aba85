package vanilla

import (
	"math"
	"slices"

	"ticktap/model/event"
	"ticktap/model/internal/quat"
	"ticktap/model/vanilla/internal/client"
)

// This file holds what the display rules share.

const (
	// visibleChange is the least difference between two poses that counts, in blocks or radians.
	visibleChange = 0.005
	// shortFrame is the longest duration, in ticks, that is a frame of an animation and no blend to watch.
	shortFrame = 2
	// explainTicks is how long a finding waits for a packet that would explain it.
	explainTicks = 5

	degree         = math.Pi / 180
	rotationFields = event.FieldLeftRotation | event.FieldRightRotation
)

// blockMiddle is in a block's own frame, whose origin is a corner.
var blockMiddle = event.Vec{0.5, 0.5, 0.5}

// drawsSomething is false for a hidden display, and for an empty one that only carries others.
func drawsSomething(e *client.Entity) bool {
	d := e.Display
	return d.Values.ViewRange > 0 && (d.Packets.Content > 0 || !d.Knows(event.FieldContent))
}

// showsYaw reports whether a display is drawn with its own yaw, and not the camera's.
func showsYaw(e *client.Entity) bool {
	v := &e.Display.Values
	return v.ViewRange > 0 && (v.Billboard == event.BillboardFixed || v.Billboard == event.BillboardHorizontal)
}

// turnCos is the cosine of half the turn from a to b as it was sent, or NaN if either is no rotation.
func turnCos(a, b *event.Quat) float64 {
	return quat.Dot(a, b) / math.Sqrt(quat.Dot(a, a)*quat.Dot(b, b))
}

// update is what one tick did to a display, and how far the rules can rely on it.
type update struct {
	*client.Update
	// visible is false at a view range of 0, and timed also if the duration may have been missed.
	visible, timed bool
	// whole is true if it is timed, was read in full, and changed a pose that was on show.
	whole bool
	// oldHeldUp is true if the old blend had come late, after a stall.
	oldHeldUp bool
	// claimed is set by a rule that has explained the update, for the rules after it.
	claimed bool
}

func newUpdate(e *client.Entity, u *client.Update, oldHeldUp bool) update {
	visible := e.Display.Values.ViewRange > 0
	timed := visible && e.Display.Knows(event.FieldDuration)
	unread := u.Partial && !u.Set.Has(event.FieldContent)
	revealed := u.Changed.Has(event.FieldViewRange) && !u.Changed.Has(client.TransformFields)
	appears := u.Spawn || revealed
	return update{Update: u, visible: visible, timed: timed, whole: timed && !unread && !appears, oldHeldUp: oldHeldUp}
}

// displayMove is a position for a display.
type displayMove struct {
	// step is the way from the last position.
	step     event.Vec
	absolute bool
	// repeated is true if the display was already going there, and exact if not even the rounding differs.
	repeated, exact bool
}

func displayMoveOf(p *event.Packet, e *client.Entity, to client.Pose) displayMove {
	relative := slices.ContainsFunc(p.Events, func(e event.Event) bool {
		_, relative := e.(*event.Move)
		return relative
	})
	return displayMove{step: to.Pos.Sub(e.Track.Pos), absolute: !relative, repeated: samePose(to, e.Destination()), exact: to == e.Destination()}
}

// samePose allows for the rounding of relative moves and of angles sent as bytes.
func samePose(a, b client.Pose) bool {
	const grid, angle = 2.0 / event.DeltaScale, 360.0 / 256
	return a.Pos.Sub(b.Pos).LenSqr() < grid*grid && math.Abs(client.WrapDegrees(a.Yaw-b.Yaw)) < angle && math.Abs(a.Pitch-b.Pitch) < angle
}
