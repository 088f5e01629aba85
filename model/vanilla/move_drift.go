package vanilla

import (
	"fmt"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

const (
	// driftSlack allows for a push or a slide in the tick of the absolute position.
	driftSlack = 1
	// driftLimit is the longest relative move. Anything further has to be absolute anyway.
	driftLimit = 8
)

// trail is what has happened to an entity since its last absolute position.
type trail struct {
	moves    int
	lastStep float64
	onGround bool
	// packet is the last absolute position.
	packet int
}

// checkDrift compares an absolute position with where the relative moves had led.
func (w *World) checkDrift(p *event.Packet, e *entity, pos event.Vec, onGround bool) {
	t := e.trail
	e.trail = trail{onGround: onGround, packet: p.Number}
	// Endermen teleport over short distances by nature.
	if e.class != living || e.steered || e.vehicle != nil || !e.based || t.moves == 0 || !t.onGround || !onGround || e.kind.Name == "enderman" {
		return
	}
	off := pos.Sub(e.base).Len()
	if off-t.lastStep <= driftSlack || off >= driftLimit {
		return
	}
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.MoveDrift, Group: e.kind.Name, Entity: e.key, At: p.At, Size: off, Packets: [3]int{t.packet, e.track.Packet, p.Number},
	})
	if f != nil {
		f.Message = fmt.Sprintf("after %d relative moves, %s was %.2f blocks from its true place; its last step explains %.2f", t.moves, e.title(), off, t.lastStep)
		f.Numbers = []model.Figure{{Name: "drift", Value: off}, {Name: "moves", Value: float64(t.moves)}}
	}
}
