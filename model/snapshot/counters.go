package snapshot

import (
	"ticktap/model/body"
	"ticktap/model/snapshot/internal/client"
)

// counters keeps the totals that take no judgement. It raises no finding.
type counters struct{}

var _ interface {
	appliedHook
	removingHook
	bodyUpdatedHook
	tickHook
	restartingHook
} = counters{}

func (r counters) clone() detector { return r }

func (counters) applied(in *env, _ *client.Arrival) {
	in.ledger.Counters.Buffered = in.client.Buffered()
}

func (counters) restarting(in *env) { in.ledger.Counters.Buffered = 0 }

func (counters) removing(in *env, e *client.Entity) {
	if e.Samples() > 0 {
		in.ledger.Counters.Evicted++
	}
	in.ledger.Retire(in.client.Cost(e))
}

func (counters) bodyUpdated(in *env, _ *client.Arrival, _ *client.Entity, o body.Outcome) {
	if !o.HardSnap {
		in.ledger.Smoothness.BodyError += o.Error
		in.ledger.Smoothness.BodyUpdates++
	}
	if o.Corrected {
		in.ledger.Counters.Corrections++
	}
}

func (counters) tick(in *env, t *client.Tick) (waiting bool) {
	total := &in.ledger.Counters
	total.Sampled += t.Times * t.Sampled
	total.Starved += t.Times * t.Starved
	total.Unresolved += t.Times * t.Unresolved
	return false
}
