package vanilla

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

// traceBytes is that of a possible follower.
const traceBytes = 5000

// Status implements [model.World].
func (w *World) Status() model.Status {
	s := model.Status{
		Protocol: w.version.Protocol, Version: w.version.Version, Client: "vanilla",
		Player: w.local.profile.Name, Place: w.dimension,
		Unit: "blocks", Tick: w.clock.length, TPS: w.server.tps(), Entities: len(w.byID),
		Bytes: len(w.byID)*entityBytes + w.displays.count*displayBytes + (len(w.chunks.loaded)+len(w.profiles))*entryBytes +
			(len(w.followers.traces)+2*len(w.followers.leaders.players))*traceBytes,
	}
	if w.self != nil {
		s.Self = w.self.key
	}
	return s
}

// Entities implements [model.World].
func (w *World) Entities(dst []model.Entity) []model.Entity {
	from := len(dst)
	dst = slices.Grow(dst, len(w.byID))[:from+len(w.byID)]
	for i, e := range w.inOrder() {
		w.describe(&dst[from+i], e)
	}
	return dst
}

func (w *World) inOrder() []*entity {
	if w.sorted == nil {
		w.sorted = slices.SortedFunc(maps.Values(w.byID), func(a, b *entity) int { return cmp.Compare(a.id, b.id) })
	}
	return w.sorted
}

// Entity implements [model.World].
func (w *World) Entity(id string) (v model.Entity, ok bool) {
	n, err := strconv.ParseInt(id, 10, 32)
	e := w.byID[int32(n)]
	if err != nil || e == nil {
		return v, false
	}
	if w.describe(&v, e); e.display != nil {
		w.describeDisplay(&v, e)
	}
	return v, true
}

func (w *World) describe(v *model.Entity, e *entity) {
	if e.uuidText == "" && e.uuid != uuid.Nil {
		e.uuidText = e.uuid.String()
	}
	root := e.root()
	*v = model.Entity{
		ID: e.key, Type: e.kind.Name, UUID: e.uuidText, Label: e.label(),
		SpawnPacket: e.spawnPacket, Traffic: e.traffic, Age: w.now - e.born,
		Local: e == w.self, State: w.state(root), Motion: w.motion(e), Depth: w.depth(root),
	}
	e.track.Describe(v, w.now, w.clock.length)
	if e.vehicle != nil {
		v.Parent, v.ParentPacket = e.vehicle.key, e.mountPacket
		w.describeRide(v, e)
	} else if e.mountPacket > 0 && e.placed && !e.steered && e.class != simulated && !e.gliding() && e.pose.pos != e.track.Pos {
		v.Predicted = model.At(e.pose.pos) // it stays where its vehicle left it
	}
	if e.wishedAt == w.clock.count+1 && e.vehicle == nil {
		v.Parent, v.State = strconv.Itoa(int(e.wished)), model.Unresolved
	} else if v.State == model.Idle && (w.starving(root) || w.starving(e)) {
		v.State = model.Starved
	}
	if e.placed && root.placed {
		drawn := w.drawn(e)
		v.Yaw, v.Pitch = model.Number(wrapDegrees(drawn.Yaw)), model.Number(drawn.Pitch)
		if root.class != simulated || root.steered {
			v.Drawn = model.At(drawn.pos)
		}
	}
	if d := e.display; d != nil && (v.State == model.Idle || v.State == model.Starved) && w.progress(e) < 1 && d.blend.from != d.blend.to {
		v.State = model.Interpolated
	}
}

// describeRide gives a rider the motion of its vehicle.
func (w *World) describeRide(v *model.Entity, e *entity) {
	var seat event.Vec
	for ; e.vehicle != nil; e = e.vehicle {
		seat = seat.Add(w.seat(e.vehicle, e))
	}
	var carrier model.Entity
	e.track.Describe(&carrier, w.now, w.clock.length)
	v.Predicted, v.Error, v.Speed = carrier.Predicted, carrier.Error, carrier.Speed
	if v.Predicted.Known {
		v.Predicted = model.At(v.Predicted.Add(seat))
	}
}

// drawn is the pose in the frame at the present moment.
func (w *World) drawn(e *entity) pose {
	partial := w.clock.partial(w.now)
	if e.cart != nil && e.cart.left > 0 && e.vehicle == nil && e.old != e.pose {
		return e.cart.at(partial)
	}
	return e.old.toward(e.pose, partial)
}

func (w *World) state(e *entity) model.State {
	switch {
	case e.class == simulated && e.track.StepAt(w.now) != event.Vec{}:
		return model.Extrapolated
	case w.correcting(e):
		return model.Correcting
	case e.snapped == w.clock.count+1:
		return model.Snapped
	case e.old.pos != e.pose.pos || e.destination().pos != e.pose.pos && !e.snapsAtTick && w.loaded(e):
		return model.Interpolated
	}
	return model.Idle
}

func (w *World) depth(e *entity) model.Measure {
	switch {
	case e.steered || e.class == simulated || e.class == fixed:
		return model.Measure{}
	case e.queue != nil && len(e.queue.steps) > 0:
		return model.Number(float64(e.queue.backlog) + 1)
	case e.cart != nil:
		return model.Number(float64(max(0, e.cart.left-1) + cartTicks*min(1, len(e.cart.waiting))))
	}
	return model.Number(float64(e.left))
}

var glideNames = func() (names [60]string) {
	for n := range names {
		names[n] = glideName(n)
	}
	return names
}()

func glideName(ticks int) string { return strconv.Itoa(ticks) + "-tick glide" }

func (w *World) motion(e *entity) string {
	glide := w.glideLength(e)
	switch {
	case e.vehicle != nil:
		return "rides its vehicle"
	case e.steered:
		return "moved by the client"
	case !w.loaded(e):
		return "frozen: chunk not loaded"
	case e.kind == unknownType:
		return "unknown: spawned before the capture"
	case e.kind.Modded:
		return "modded: unknown"
	case e.class == simulated:
		return "the client's own physics"
	case e.queue != nil:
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
