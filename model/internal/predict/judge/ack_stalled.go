package judge

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/internal/predict"
	"ticktap/model/rule"
)

// AckStalled finds inputs that wait too long for their acknowledgement.
type AckStalled struct{ reported bool }

// Check raises the finding if an input became overdue before now. It must come before and
// after each change to the player. Further calls don't change the finding.
func (r *AckStalled) Check(player *predict.Player, now time.Duration, entity string, l *model.Ledger) {
	oldest := player.Oldest()
	if oldest == nil || oldest.Due > now {
		r.reported = false
		return
	}
	at := max(oldest.Due, player.AckedAt())
	// Many games number inputs and never acknowledge them.
	if r.reported || now <= at || !player.Acknowledged() {
		return
	}
	r.reported = true
	waiting := player.WaitingSince(at)
	f := l.Raise(model.Sighting{Rule: rule.AckStalled, Entity: entity, At: at, Size: float64(waiting), Packets: [3]int{oldest.Packet}})
	if f != nil {
		waited := (at - oldest.At).Milliseconds()
		f.Message = fmt.Sprintf("input %d had no acknowledgement after %d ms, when the replay depth was %d", oldest.Number, waited, waiting)
		f.Numbers = []model.Figure{{Name: "waited_ms", Value: float64(waited)}, {Name: "replay_depth", Value: float64(waiting)}}
	}
}
