package vanilla

import (
	"math"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/vanilla/internal/client"
)

const (
	// lookBack is how long after the client left a position a correction may return to it.
	lookBack = 2 * time.Second
	// maxFootprints covers lookBack three times over at one report a tick.
	maxFootprints = 128
	// samePlace is below the smallest move that a client reports, 0.0002 blocks.
	samePlace = 1e-4
	// sameAngle allows for a float32 yaw that has been wrapped after many turns.
	sameAngle = 0.01
)

// footprint is a pose that the client reported. It holds until the next one, for
// a player who stands still repeats it only once a second.
type footprint struct {
	client.Pose
	at     time.Duration
	packet int
	// given is true for a position that an intended teleport chose, not the client.
	given bool
}

// footprints is a ring of the latest reports. Setting count to 0 empties it.
type footprints struct {
	ring        [maxFootprints]footprint
	head, count int
}

// back returns the footprint that came n before the latest.
func (f *footprints) back(n int) *footprint {
	return &f.ring[(f.head-n+maxFootprints)%maxFootprints]
}

func (f *footprints) add(p *event.Packet, at client.Pose, given bool) {
	if f.count == 0 || f.back(0).Pose != at {
		f.head, f.count = (f.head+1)%maxFootprints, min(f.count+1, maxFootprints)
		*f.back(0) = footprint{at, p.At, p.Number, given}
	}
}

// recent counts the footprints that held at some time within lookBack of now.
func (f *footprints) recent(now time.Duration) int {
	for n := 1; n < f.count; n++ {
		if now-f.back(n-1).at > lookBack {
			return n
		}
	}
	return f.count
}

// retreat relates a position from the server to the client's path.
type retreat struct {
	found bool
	// to is the nearest footprint, and gap the distance to it.
	to  footprint
	gap float64
	// refused is the move that left it, if any: packet 0 is none.
	refused footprint
	// stride is the longer of the moves into and out of it.
	stride float64
}

func (r *retreat) exact() bool { return r.found && r.gap <= samePlace }

// within reports whether the position is at most a tick of travel and slack blocks off the path.
func (r *retreat) within(slack float64) bool { return r.found && r.gap <= r.stride+slack }

// nearest finds the recent footprint closest to pos, and the latest of equals.
func (f *footprints) nearest(now time.Duration, pos model.Point) retreat {
	best, gap := -1, math.Inf(1)
	for n := range f.recent(now) {
		if d := f.back(n).Pos.Sub(pos.Vec).Len(); d < gap {
			best, gap = n, d
		}
	}
	if best < 0 || !pos.Known {
		return retreat{}
	}
	r := retreat{found: true, to: *f.back(best), gap: gap}
	if best > 0 {
		r.refused = *f.back(best - 1)
		r.stride = r.refused.Pos.Sub(r.to.Pos).Len()
	}
	if best+1 < f.count {
		r.stride = max(r.stride, f.back(best+1).Pos.Sub(r.to.Pos).Len())
	}
	return r
}

// faced reports whether the client has recently reported these angles.
func (f *footprints) faced(now time.Duration, look event.Look) bool {
	for n := range f.recent(now) {
		if seen := f.back(n); math.Abs(client.WrapDegrees(seen.Yaw-look.Yaw)) < sameAngle && math.Abs(seen.Pitch-look.Pitch) < sameAngle {
			return true
		}
	}
	return false
}
