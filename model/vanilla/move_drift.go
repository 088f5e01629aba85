package vanilla

import (
	"fmt"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// driftSlack allows for a push or a slide in the tick of the absolute position.
	driftSlack = 1
	// driftLimit is the longest relative move. Anything further has to be absolute anyway.
	driftLimit = 8
)

// moveDrift finds relative moves that don't add up to where the entity really is.
type moveDrift struct{ trails slot.Table[trail] }

// trail is what has happened to an entity since its last absolute position.
type trail struct {
	moves    int
	lastStep float64
	onGround bool
	// packet is the last absolute position.
	packet int
}

func (r *moveDrift) clone() detector { return &moveDrift{r.trails.Clone()} }

func (r *moveDrift) onForget(*env) { r.trails.Clear() }

func (r *moveDrift) onSpawn(_ *env, p *event.Packet, e *client.Entity) {
	r.trails.Of(e.Slot).packet = p.Number
}

func (r *moveDrift) onSeated(w *env, p *event.Packet, list *event.Passengers) {
	for e := range seatedBy(w, p, list) {
		r.trails.Delete(e.Slot)
	}
}

func (r *moveDrift) onShift(_ *env, _ *event.Packet, e *client.Entity, m *event.Move, from event.Vec) {
	t := r.trails.Of(e.Slot)
	if t.onGround = m.OnGround; m.HasPos {
		t.moves, t.lastStep = t.moves+1, model.Distance(&e.Base, &from)
	}
}

// onStated compares an absolute position with where the relative moves had led.
func (r *moveDrift) onStated(w *env, p *event.Packet, e *client.Entity, at client.Absolute) {
	if !at.SetsBase {
		return
	}
	latest := r.trails.Of(e.Slot)
	t, pos := *latest, at.Pos
	*latest = trail{onGround: at.OnGround, packet: p.Number}
	// Endermen teleport over short distances by nature.
	walker := e.Class == client.Living && e.Kind.Name != "enderman"
	ownMotion := !e.Steered && e.Vehicle == nil && e.Based
	walked := t.moves > 0 && t.onGround && at.OnGround
	if !walker || !ownMotion || !walked {
		return
	}
	off := pos.Sub(e.Base).Len()
	if off-t.lastStep <= driftSlack || off >= driftLimit {
		return
	}
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.MoveDrift, Group: e.Kind.Name, Entity: e.Key, At: p.At, Size: off, Packets: [3]int{t.packet, e.Track.Packet, p.Number},
	})
	if f != nil {
		f.Message = fmt.Sprintf("after %d relative moves, %s was %.2f blocks from its true place; its last step explains %.2f", t.moves, e.Title(), off, t.lastStep)
		f.Numbers = []model.Figure{{Name: "drift", Value: off}, {Name: "moves", Value: float64(t.moves)}}
	}
}
