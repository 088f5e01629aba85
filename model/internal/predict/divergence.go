package predict

import "ticktap/model/event"

const (
	// maxHistory bounds the corrections that are tried as explanations: more than one round trip holds.
	maxHistory = 64
	// unreadMargin is how many times better a path must fit without a delivered correction than with it,
	// to show that the client hasn't read it yet. A turn can make it fit a little better by chance.
	unreadMargin = 4
)

// basis is the first count corrections, and their sum.
type basis struct {
	count int
	sum   event.Vec
}

func later(a, b basis) basis {
	if b.count > a.count {
		return b
	}
	return a
}

// corrected returns an input's position, which includes the corrections in b, with the rest applied.
func (pl *Player) corrected(in *input, b basis) event.Vec { return in.Pos.Add(pl.total.sum.Sub(b.sum)) }

func (pl *Player) shift(by event.Vec) {
	pl.total = basis{pl.total.count + 1, pl.total.sum.Add(by)}
	pl.history = append(pl.history[max(0, len(pl.history)+1-maxHistory):], pl.total)
}

// relate works out from the client's path which corrections a new input includes.
// A client may send an input or two before it reads a correction that has been delivered.
func (pl *Player) relate(in *input) {
	in.told, in.shown = pl.total, pl.total
	last := &pl.newest
	if !in.HasPos || !last.HasPos {
		return
	}
	before := later(last.shown, pl.floor)
	travel := in.Pos.Sub(last.Pos)
	in.step, in.stepped, in.gap = travel.Sub(pl.total.sum.Sub(before.sum)), true, in.At-last.At
	pl.cadence.Add(in.gap.Seconds(), frameLength)
	if !last.stepped {
		return
	}
	if travel.Sub(last.step).Len()*unreadMargin < in.step.Sub(last.step).Len() {
		in.shown, in.step = before, travel
	}
	in.steady = in.step.Sub(last.step).Len() <= pl.tolerance
}

// compare returns where the client has an acknowledged input by now, and whether
// the server's position is a new divergence. Inputs in flight carry the errors
// that have since been corrected, and those must not count again.
func (pl *Player) compare(in *input, server event.Vec, steady bool) (from event.Vec, diverged bool) {
	miss := func(b basis) float64 { return server.Sub(pl.corrected(in, b)).Len() }
	fits := func(b basis) bool { return miss(b) <= pl.tolerance }
	least, best := later(in.shown, pl.floor), later(in.told, pl.floor)
	most := best
	if !steady {
		// The client may have put itself right before we saw the correction, but only if its path has a jump.
		most = pl.total
	}
	if miss(least) < miss(best) {
		best = least
	}
	for _, b := range pl.history {
		possible := b.count > least.count && b.count <= most.count
		if possible && !fits(best) && fits(b) {
			best = b
		}
	}
	// A repeat of this acknowledgement is held to the same reading.
	in.told, in.shown, pl.floor = best, best, best
	return pl.corrected(in, best), miss(best) > pl.tolerance
}
