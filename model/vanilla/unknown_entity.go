package vanilla

import (
	"fmt"
	"strconv"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// addressed returns the entity that p is for, and charges p to it. The client
// drops a packet for an id that it doesn't have.
func (w *World) addressed(p *event.Packet, id int32) *entity {
	if e := w.byID[id]; e != nil {
		e.traffic.Add(p.Bytes)
		return e
	}
	// After lost traffic the spawn may have been lost too.
	if w.unsure {
		return nil
	}
	if w.stray.key == "" || w.stray.id != id {
		w.stray = stray{id, strconv.Itoa(int(id))}
	}
	if f := w.ledger.Raise(model.Sighting{Rule: rule.UnknownEntity, Entity: w.stray.key, At: p.At, Packets: [3]int{p.Number}}); f != nil {
		f.Message = fmt.Sprintf("the client drops %s for entity %d, which it doesn't have", p.Name, id)
	}
	return nil
}

// stray is the last unknown id, kept so that a run of packets for it allocates nothing.
type stray struct {
	id  int32
	key string
}
