package client

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"ticktap/model"
	"ticktap/model/event"
)

// The rough cost of an entity, of what a display adds to that, and of an entry in a map.
const entityBytes, displayBytes, entryBytes = 700, 900, 32

// Status describes the client now.
func (w *World) Status() model.Status {
	s := model.Status{
		Protocol: w.version.Protocol, Version: w.version.Version, Client: "vanilla",
		Player: w.local.profile.Name, Place: w.dimension,
		Unit: "blocks", Tick: w.Clock.Length, Entities: len(w.byID),
		Bytes: len(w.byID)*entityBytes + w.displays.count*displayBytes + (len(w.chunks.loaded)+len(w.profiles))*entryBytes,
	}
	if w.Self != nil {
		s.Self = w.Self.Key
	}
	return s
}

// InOrder returns the entities in order of id. The caller must not change the slice.
func (w *World) InOrder() []*Entity {
	if w.sorted == nil {
		w.sorted = slices.SortedFunc(maps.Values(w.byID), func(a, b *Entity) int { return cmp.Compare(a.ID, b.ID) })
	}
	return w.sorted
}

// Describe fills v with e as it is drawn now, but for its Display.
func (w *World) Describe(v *model.Entity, e *Entity) {
	if e.uuidText == "" && e.UUID != uuid.Nil {
		e.uuidText = e.UUID.String()
	}
	root := e.Root()
	*v = model.Entity{
		ID: e.Key, Type: e.Kind.Name, UUID: e.uuidText, Label: e.Label(),
		SpawnPacket: e.SpawnPacket, Traffic: e.Traffic, Age: w.Now - e.Born,
		Local: e == w.Self, State: w.state(root), Motion: w.motion(e), Depth: w.depth(root),
	}
	if e.itemLabel != "" {
		v.Item = e.content
	}
	e.Track.Describe(v, w.Now, w.Clock.Length)
	if e.Vehicle != nil {
		v.Parent, v.ParentPacket = e.Vehicle.Key, e.MountPacket
		w.describeRide(v, e)
	} else if e.leftByVehicle() {
		v.Predicted = model.At(e.Pose.Pos)
	}
	if e.Placed && root.Placed {
		drawn := w.drawn(e)
		v.Yaw, v.Pitch = model.Number(WrapDegrees(drawn.Yaw)), model.Number(drawn.Pitch)
		if root.Class != Simulated || root.Steered {
			v.Drawn = model.At(drawn.Pos)
		}
	}
	v.HeadYaw = w.headYaw(e, v.Yaw)
	describeAppearance(v, e)
	if e.Display != nil && v.State == model.Idle && w.blending(e) {
		v.State = model.Interpolated
	}
}

// leftByVehicle reports whether e stays where its vehicle left it, which is not where the server last put it.
func (e *Entity) leftByVehicle() bool {
	movesItself := e.Steered || e.Class == Simulated || e.Gliding()
	dismounted := e.MountPacket > 0 && e.Placed
	return dismounted && !movesItself && e.Pose.Pos != e.Track.Pos
}

// describeRide gives a rider the motion of its vehicle.
func (w *World) describeRide(v *model.Entity, e *Entity) {
	var seat event.Vec
	for ; e.Vehicle != nil; e = e.Vehicle {
		seat = seat.Add(w.seat(e.Vehicle, e))
	}
	var carrier model.Entity
	e.Track.Describe(&carrier, w.Now, w.Clock.Length)
	v.Predicted, v.Error, v.Speed = carrier.Predicted, carrier.Error, carrier.Speed
	if v.Predicted.Known {
		v.Predicted = model.At(v.Predicted.Add(seat))
	}
}

// drawn is the pose in the frame at the present moment.
func (w *World) drawn(e *Entity) Pose {
	partial := w.Clock.Partial(w.Now)
	onRails := e.cart != nil && e.cart.left > 0 && e.Vehicle == nil
	if onRails && e.Old != e.Pose {
		return e.cart.at(partial)
	}
	return e.Old.toward(e.Pose, partial)
}

func (w *World) state(e *Entity) model.State {
	switch {
	case e.Class == Simulated && e.Track.StepAt(w.Now) != event.Vec{}:
		return model.Extrapolated
	case e.SnappedAt == w.Clock.Count+1:
		return model.Snapped
	case e.Old.Pos != e.Pose.Pos, e.Destination().Pos != e.Pose.Pos && !e.snapsAtTick && w.loaded(e):
		return model.Interpolated
	}
	return model.Idle
}

func (w *World) depth(e *Entity) model.Measure {
	switch {
	case e.Steered || e.Class == Simulated || e.Class == Fixed:
		return model.Measure{}
	case e.Queue != nil && len(e.Queue.steps) > 0:
		return model.Number(float64(e.Queue.backlog) + 1)
	case e.cart != nil:
		return model.Number(float64(max(0, e.cart.left-1) + cartTicks*min(1, len(e.cart.waiting))))
	}
	return model.Number(float64(e.Left))
}

var glideNames = func() (names [60]string) {
	for n := range names {
		names[n] = glideName(n)
	}
	return names
}()

func glideName(ticks int) string { return strconv.Itoa(ticks) + "-tick glide" }

func (w *World) motion(e *Entity) string {
	glide := w.GlideLength(e)
	switch {
	case e.Vehicle != nil:
		return "rides its vehicle"
	case e.Steered:
		return "moved by the client"
	case !w.loaded(e):
		return "frozen: chunk not loaded"
	case e.Kind == unknownType:
		return "unknown: spawned before the capture"
	case e.Kind.Modded:
		return "modded: unknown"
	case e.Class == Simulated:
		return "the client's own physics"
	case e.Queue != nil:
		return "step queue"
	case e.cart != nil:
		return "minecart steps"
	case glide <= 0:
		return "no glide"
	case glide < len(glideNames):
		return glideNames[glide]
	}
	return glideName(glide)
}
