package snapshot

import (
	"cmp"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/predict"
	"ticktap/model/internal/predict/judge"
)

// correction finds where the server overruled the predicted player.
type correction struct{ judge judge.Correction }

var _ interface {
	correctedHook
	restartingHook
} = (*correction)(nil)

func (r *correction) clone() detector { return &correction{r.judge.Clone()} }

func (r *correction) restarting(*env) { r.judge = judge.Correction{} }

func (r *correction) diverged(in *env, p *event.Packet, d predict.Divergence) {
	r.judge.Diverged(p, d, in.player.Depth(), in.ledger)
}

func (r *correction) reported(in *env, p *event.Packet, c *event.Correction) {
	entity, depth := cmp.Or(c.ID, in.client.Self()), model.Measure{}
	if entity == in.client.Self() {
		depth = in.player.Depth()
	}
	r.judge.Reported(p, c, entity, depth, in.ledger)
}
