package vanilla

import (
	"fmt"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/blame"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const fixNoDelay = "Clumps at such a steady beat suggest Nagle's algorithm: set TCP_NODELAY on the server's and every proxy's sockets, and flush in each tick."

// regularClump takes an update that came along with the last, on a link that delivers at a steady beat.
// It reports the freezes that are each too short for a stall.
func regularClump(w *env, p *event.Packet, e *client.Entity, last *pace) {
	dry := last.gap - last.cover
	if dry < 1 || dry >= visibleFreeze || !w.Clock.Together(last.at, p.At) {
		return
	}
	w.ledger.Counters.Starved += dry
	w.ledger.Counters.StarvedMoving += dry
	s := model.Sighting{Rule: rule.Starved, Group: "clumps", Entity: e.Key, At: w.after(p.At, -dry), Size: float64(dry), Packets: [3]int{last.packet, p.Number}}
	if f := w.raiseUntil(s, p.At); f != nil {
		beat := w.link.silence.length().Milliseconds()
		f.Blame, f.Fix = blame.Network.Blame(), fixNoDelay
		f.Message = fmt.Sprintf("%s keeps standing still for %s: its updates come in clumps, %d ms apart", e.Title(), prose.Count(dry, "tick"), beat)
		f.Numbers = []model.Figure{{Name: "frozen_ticks", Value: float64(dry)}, {Name: "clump_ms", Value: float64(beat)}}
	}
}
