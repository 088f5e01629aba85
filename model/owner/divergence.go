package owner

import "ticktap/model/event"

// maxHistory bounds the corrections that are tried as explanations: more than one round trip holds.
const maxHistory = 64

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
func (t *Tracker) corrected(in *input, b basis) event.Vec { return in.Pos.Add(t.total.sum.Sub(b.sum)) }

func (t *Tracker) shift(by event.Vec) {
	t.total = basis{t.total.count + 1, t.total.sum.Add(by)}
	t.history = append(t.history[max(0, len(t.history)+1-maxHistory):], t.total)
}

// relate works out from the client's path which corrections a new input includes.
// A client may send an input or two before it reads a correction that has been delivered.
func (t *Tracker) relate(in *input) {
	in.told, in.shown = t.total, t.total
	last := &t.newest
	if !in.HasPos || !last.HasPos {
		return
	}
	before := later(last.shown, t.floor)
	travel := in.Pos.Sub(last.Pos)
	in.step, in.stepped, in.gap = travel.Sub(t.total.sum.Sub(before.sum)), true, in.at-last.at
	t.cadence.Add(in.gap.Seconds(), frameLength)
	if !last.stepped {
		return
	}
	// The path must fit much better without the corrections than with them.
	const margin = 4
	if travel.Sub(last.step).Len()*margin < in.step.Sub(last.step).Len() {
		in.shown, in.step = before, travel
	}
	in.steady = in.step.Sub(last.step).Len() <= t.tolerance
}

// compare returns where the client has an acknowledged input by now, and whether
// the server's position is a new divergence. Inputs in flight carry the errors
// that have since been corrected, and those must not count again.
func (t *Tracker) compare(in *input, server event.Vec, steady bool) (from event.Vec, diverged bool) {
	miss := func(b basis) float64 { return server.Sub(t.corrected(in, b)).Len() }
	least, best := later(in.shown, t.floor), later(in.told, t.floor)
	most := best
	if !steady {
		// The client may have put itself right before we saw the correction, but only if its path has a jump.
		most = t.total
	}
	if miss(least) < miss(best) {
		best = least
	}
	for _, b := range t.history {
		if miss(best) > t.tolerance && b.count > least.count && b.count <= most.count && miss(b) <= t.tolerance {
			best = b
		}
	}
	// A repeat of this acknowledgement is held to the same reading.
	in.told, in.shown, t.floor = best, best, best
	return t.corrected(in, best), miss(best) > t.tolerance
}
