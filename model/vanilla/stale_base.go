package vanilla

import (
	"fmt"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// staleSlack is the shortest teleport whose undoing can be seen.
const staleSlack = 0.1

// checkBase looks at the first relative move after a teleport, which leads from base to pos.
// A server that knows of the old base sends a delta that ends near the teleport's target.
func (w *World) checkBase(p *event.Packet, e *entity, base, pos event.Vec) {
	target := e.track.Pos
	back := pos.Sub(target).Len()
	if target.Sub(base).Len() < staleSlack || back <= pos.Sub(base).Len() || e.vehicle != nil {
		return
	}
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.StaleBase, Group: e.kind.Name, Entity: e.key, At: p.At, Size: back, Packets: [3]int{e.track.Packet, p.Number},
	})
	if f != nil {
		f.Message = fmt.Sprintf("%s jumps %.2f blocks back: a relative move after a teleport starts from where it was before", e.title(), back)
		f.Numbers = []model.Figure{{Name: "distance", Value: back}}
	}
}
