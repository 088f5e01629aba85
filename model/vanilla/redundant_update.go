package vanilla

import (
	"fmt"
	"time"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// redundantData and redundantMoves are how many idle packets in a row are a habit. A server
	// repeats spawn data once, and a follower is teleported on for a moment after its leader stops.
	redundantData, redundantMoves = 3, 20
	// resyncGap is under the 20 s at which the server's own tracker restates a position.
	resyncGap = 10 * time.Second
)

// redundantUpdate finds packets that keep telling a display what it already has.
type redundantUpdate struct{ repeats slot.Table[repeats] }

// repeats counts the packets in a row that told a display nothing new.
type repeats struct {
	data, moves int
	movedAt     time.Duration
}

func (r *redundantUpdate) clone() detector { return &redundantUpdate{r.repeats.Clone()} }

func (r *redundantUpdate) onForget(*env) { r.repeats.Clear() }

func (r *redundantUpdate) onDisplayData(w *env, p *event.Packet, e *client.Entity, c *client.DataChange) {
	run := r.repeats.Of(e.Slot)
	news := c.Changed != 0 || c.Set&^c.Known != 0
	// A start delay on its own does something, if not what was meant.
	rewinds := c.Set.Has(event.FieldStartDelay) && !c.Set.Has(w.Is.BlendStarters())
	unread := c.Set == 0 || c.Partial && !c.Set.Has(event.FieldContent)
	if news || rewinds || unread {
		run.data = 0
		return
	}
	if run.data++; run.data >= redundantData {
		raiseRedundant(w, p, e, "data", run.data)
	}
}

func (r *redundantUpdate) onDisplayMove(w *env, p *event.Packet, e *client.Entity, m displayMove) {
	run := r.repeats.Of(e.Slot)
	if !m.repeated {
		run.moves = 0
		return
	}
	if !m.absolute || p.At-run.movedAt > resyncGap {
		run.moves = 0
	}
	run.movedAt = p.At
	if run.moves++; run.moves >= redundantMoves {
		raiseRedundant(w, p, e, "position", run.moves)
	}
}

func raiseRedundant(w *env, p *event.Packet, e *client.Entity, what string, run int) {
	f := w.ledger.Raise(model.Sighting{Rule: rule.RedundantUpdate, Group: what, Entity: e.Key, At: p.At, Size: float64(p.Bytes), Packets: [3]int{p.Number}})
	if f != nil {
		f.Message = fmt.Sprintf("%s got the %s that it already had at least %s in a row, in packets of %s", e.Title(), what, prose.Count(run, "time"), prose.Count(p.Bytes, "byte"))
		f.Numbers = []model.Figure{{Name: "repeats", Value: float64(run)}, {Name: "bytes", Value: float64(p.Bytes)}}
	}
}
