package vanilla

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

const (
	// redundantData and redundantMoves are how many idle packets in a row are a habit. A server
	// repeats spawn data once, and a follower is teleported on for a moment after its leader stops.
	redundantData, redundantMoves = 3, 20
	// resyncGap is under the 20 s at which the server's own tracker restates a position.
	resyncGap = 10 * time.Second
)

// repeats counts the packets in a row that told a display nothing new.
type repeats struct {
	data, moves int
	movedAt     time.Duration
}

func (w *World) checkRedundantData(p *event.Packet, e *entity, m *event.Metadata, changed event.Fields) {
	r := &e.display.repeats
	// A start delay on its own does something, if not what was meant.
	rewinds := m.Set.Has(event.FieldStartDelay) && !m.Set.Has(blendFields)
	if changed != 0 || m.Set == 0 || rewinds || m.Partial && !m.Set.Has(event.FieldContent) {
		r.data = 0
		return
	}
	if r.data++; r.data >= redundantData {
		w.raiseRedundant(p, e, "data", r.data)
	}
}

func (w *World) checkRedundantMove(p *event.Packet, e *entity, absolute bool) {
	r := &e.display.repeats
	if !absolute || p.At-r.movedAt > resyncGap {
		r.moves = 0
	}
	r.movedAt = p.At
	if r.moves++; r.moves >= redundantMoves {
		w.raiseRedundant(p, e, "position", r.moves)
	}
}

func (w *World) raiseRedundant(p *event.Packet, e *entity, what string, run int) {
	f := w.ledger.Raise(model.Sighting{Rule: rule.RedundantUpdate, Group: what, Entity: e.key, At: p.At, Size: float64(p.Bytes), Packets: [3]int{p.Number}})
	if f != nil {
		f.Message = fmt.Sprintf("%s got the %s that it already had at least %d times in a row, in packets of %d bytes", e.title(), what, run, p.Bytes)
		f.Numbers = []model.Figure{{Name: "repeats", Value: float64(run)}, {Name: "bytes", Value: float64(p.Bytes)}}
	}
}
