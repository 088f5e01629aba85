package client

import "ticktap/model/event"

// unknownType is that of an entity whose spawn came before the capture. How the
// client moves it can't be known, so it has a wire position and no drawn one.
var unknownType = &event.EntityType{Name: "unknown"}

// adopt takes an absolute position as proof that an entity was spawned before the capture began.
func (w *World) adopt(id int32) {
	if w.late && w.byID[id] == nil && len(w.byID) < maxEntities {
		w.add(id, unknownType)
	}
}
