package owner

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/rule"
)

// Advance raises ack-stalled if an input became overdue before now. The
// finding is the same however often it is called.
func (t *Tracker) Advance(now time.Duration, entity string, l *model.Ledger) {
	t.entity = entity
	t.watch(now, l)
}

func (t *Tracker) watch(now time.Duration, l *model.Ledger) {
	if t.stalled || len(t.pending) == 0 {
		return
	}
	oldest := &t.pending[0]
	at := max(oldest.due, t.ackedAt)
	// Many games number inputs and never acknowledge them.
	if now <= at || !t.hasAcks {
		return
	}
	t.stalled = true
	waiting := t.overflow
	for i := range t.pending {
		if t.pending[i].at < at {
			waiting++
		}
	}
	f := l.Raise(model.Sighting{Rule: rule.AckStalled, Entity: t.entity, At: at, Size: float64(waiting), Packets: [3]int{oldest.packet}})
	if f != nil {
		waited := (at - oldest.at).Milliseconds()
		f.Message = fmt.Sprintf("input %d had no acknowledgement after %d ms, when the replay depth was %d", oldest.Number, waited, waiting)
		f.Numbers = []model.Figure{{Name: "waited_ms", Value: float64(waited)}, {Name: "replay_depth", Value: float64(waiting)}}
	}
}
