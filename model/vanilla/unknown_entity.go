package vanilla

import (
	"fmt"
	"strconv"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// unknownEntity finds packets for an entity that the client doesn't have.
// It keeps the last such id, so that a run of packets for it allocates nothing.
type unknownEntity struct {
	id  int32
	key string
}

func (r *unknownEntity) clone() detector { return new(*r) }

func (r *unknownEntity) onDropped(w *env, p *event.Packet, id int32) {
	// After lost traffic the spawn may have been lost too.
	if w.Unsure {
		return
	}
	if r.key == "" || r.id != id {
		*r = unknownEntity{id, strconv.Itoa(int(id))}
	}
	if f := w.ledger.Raise(model.Sighting{Rule: rule.UnknownEntity, Entity: r.key, At: p.At, Packets: [3]int{p.Number}}); f != nil {
		f.Message = fmt.Sprintf("the client drops %s for entity %d, which it doesn't have", p.Name, id)
	}
}
