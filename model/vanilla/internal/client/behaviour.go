package client

import (
	"cmp"

	"ticktap/model/event"
)

// Behaviour is how the client of one version treats movement.
type Behaviour struct {
	// since is the first protocol with this behaviour.
	since int

	// boatGlide and cartGlide are glide lengths in ticks.
	boatGlide, cartGlide int
	// Displays says how a display without a glide takes a move.
	Displays DisplayMoves
	// fillFromTarget completes a packet that has only angles or only a position
	// from the glide's target. Otherwise the present pose is used, which cuts the glide short.
	fillFromTarget bool
	// SeparateSync means that only a position sync, not a teleport, sets the
	// base of relative moves, and that jumps past snapDistance don't glide.
	SeparateSync bool
	// SkipsRepeats ignores a target that is the same as the running one.
	SkipsRepeats bool
	// clampsPitch keeps an entity's pitch within ±90°. Its target may lie beyond.
	clampsPitch bool
	// clampsTeleport does the same to the target of a teleport.
	clampsTeleport bool
	// turnsFromPose adds a teleport's relative angles to the present ones, not to the target's.
	turnsFromPose bool
	// shiftsTarget adds to a glide's target whatever else has moved the entity: a snap or a ride.
	shiftsTarget bool
	// stepQueue plays the moves of living entities from a queue.
	stepQueue bool
	// seatPoints places riders by attachment points, not by a share of the vehicle's height.
	seatPoints bool
	// LiveDuration applies a display's duration on arrival, even to the last blend (MC-260874).
	LiveDuration bool
	// earlyTransforms applies at once what a display gets before its first tick.
	earlyTransforms bool
	// Interpolators blend only the values that can be blended, always from the pose last drawn,
	// and count from the spawn until a start is sent. Later clients remake the whole drawn state.
	Interpolators bool
}

// DisplayMoves says when a display without a glide takes a move.
type DisplayMoves uint8

// The ways, in order of version.
const (
	// DisplaySet is from before teleport_duration: the position is simply written.
	// Angles show at once, and so does a position that comes before the first tick.
	DisplaySet DisplayMoves = iota
	DisplaySnapsAtTick
	DisplaySnapsOnArrival
)

// behaviours is in order of version. A protocol newer than the last row behaves like it.
//
// Some of it is assumed. A packet with only angles is known to cut a glide short in 1.19.4 to 1.20.1
// and in 1.21.7. 1.21.5 and 1.21.6 are taken to do the same, and 1.21.4 and 1.21.9 to 1.21.11 not to.
// Clients before 1.19.4 are taken to glide, seat riders and round as 1.20.1 does: a relative move adds
// to a base that is rounded to 1/4096 block on each axis that moves. Their livingGlide is known back to 1.8.
var behaviours = []Behaviour{
	{since: 0, boatGlide: 10, cartGlide: 5},
	{since: 762, boatGlide: 10, cartGlide: 5, LiveDuration: true, earlyTransforms: true, Interpolators: true},
	{since: 763, boatGlide: 10, cartGlide: 5},
	{since: 764, boatGlide: 10, cartGlide: 5, Displays: DisplaySnapsAtTick, seatPoints: true, fillFromTarget: true},
	{
		since: 768, boatGlide: 3, cartGlide: 5, Displays: DisplaySnapsAtTick, seatPoints: true, fillFromTarget: true, SeparateSync: true,
		clampsPitch: true, turnsFromPose: true,
	},
	{
		since: 770, boatGlide: 3, cartGlide: 3, Displays: DisplaySnapsOnArrival, seatPoints: true, SeparateSync: true,
		clampsPitch: true, clampsTeleport: true, shiftsTarget: true,
	},
	{
		since: 773, boatGlide: 3, cartGlide: 3, Displays: DisplaySnapsOnArrival, seatPoints: true, fillFromTarget: true, SeparateSync: true,
		clampsPitch: true, clampsTeleport: true, shiftsTarget: true, SkipsRepeats: true,
	},
	{
		since: 777, boatGlide: 3, cartGlide: 3, Displays: DisplaySnapsOnArrival, seatPoints: true, fillFromTarget: true, SeparateSync: true,
		clampsPitch: true, clampsTeleport: true, shiftsTarget: true, SkipsRepeats: true, stepQueue: true,
	},
}

// BlendStarters are the fields of a display that start a new blend.
func (b *Behaviour) BlendStarters() event.Fields {
	if b.Interpolators {
		return interpolatorFields
	}
	return BlendFields
}

// HasDisplays reports whether the version has display entities.
func (b *Behaviour) HasDisplays() bool { return b.since > 0 }

// HasStepQueue reports whether living entities play their moves from a queue.
func (b *Behaviour) HasStepQueue() bool { return b.stepQueue }

// BehaviourFor returns that of the version which a connection is read as.
func BehaviourFor(h *event.Handshake) *Behaviour { return behaviourOf(cmp.Or(h.Assumed, h.Protocol)) }

func behaviourOf(protocol int) *Behaviour {
	i := len(behaviours) - 1
	for i > 0 && behaviours[i].since > protocol {
		i--
	}
	return &behaviours[i]
}

const (
	livingGlide  = 3
	snapDistance = 64
	maxPitch     = 90
)
