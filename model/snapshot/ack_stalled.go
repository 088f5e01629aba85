package snapshot

import "ticktap/model/internal/predict/judge"

// ackStalled finds inputs that wait too long for their acknowledgement.
type ackStalled struct{ judge judge.AckStalled }

var _ advancedHook = (*ackStalled)(nil)

func (r *ackStalled) clone() detector { return new(*r) }

func (r *ackStalled) advanced(in *env) {
	r.judge.Check(in.player, in.client.Now(), in.client.Self(), in.ledger)
}
