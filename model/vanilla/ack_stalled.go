package vanilla

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// loadingTime is how much longer a client may take while it loads a world.
const loadingTime = 10 * time.Second

// ackStalled finds a teleport that the client doesn't confirm.
type ackStalled struct {
	confirms confirms
	player   string
	// arriving is true from a join or respawn until its teleport, which is then arrival.
	arriving bool
	arrival  arrival
	// raised is true from a warning until the client has caught up.
	raised bool
}

// arrival is the teleport of a join or respawn. A server may repeat it while the client loads.
type arrival struct {
	to    event.Vec
	until time.Duration
}

func (r *ackStalled) clone() detector {
	twin := *r
	twin.confirms = r.confirms.clone()
	return &twin
}

func (r *ackStalled) onTick(w *env) { r.check(w, w.Clock.Last) }

func (r *ackStalled) onEnd(w *env) { r.check(w, w.Now) }

func (r *ackStalled) onForget(*env) { *r = ackStalled{} }

func (r *ackStalled) onEvent(w *env, p *event.Packet, e event.Event) {
	r.check(w, p.At)
	switch e := e.(type) {
	case *event.PlayerTeleport:
		if w.Self == nil {
			return
		}
		loading := r.arriving || p.At <= r.arrival.until && e.Pos == r.arrival.to
		if r.arrival = (arrival{}); loading {
			r.arrival = arrival{e.Pos, p.At + lookBack}
		}
		r.arriving, r.player = false, w.Self.Key
		r.confirms.await(w, p, e.TeleportID, loading)
	case *event.Confirm:
		r.confirms.confirm(p.At, e.TeleportID)
		r.raised = r.raised && len(r.confirms.waiting) > 0
	case *event.Join, *event.Respawn:
		*r = ackStalled{arriving: true}
	case *event.Reconfigure, *event.Disconnect:
		*r = ackStalled{}
	}
}

func (r *ackStalled) check(w *env, now time.Duration) {
	if r.raised || len(r.confirms.waiting) == 0 {
		return
	}
	oldest := r.confirms.waiting[0]
	due := oldest.due
	if oldest.loading {
		due += loadingTime
	}
	if now <= due {
		return
	}
	r.raised = true
	waited := float64((due - oldest.at).Milliseconds())
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.AckStalled, Entity: r.player, At: due, Size: waited, Packets: [3]int{oldest.packet},
	})
	if f != nil {
		f.Message = fmt.Sprintf("teleport %d had no confirm after %.0f ms, and the server ignores the player's moves until it has one", oldest.id, waited)
		f.Numbers = []model.Figure{{Name: "waited_ms", Value: waited}}
		f.Fix = "If the client sent nothing else either, it froze or the link stalled. Otherwise a mod, bot or proxy " +
			"drops the confirm or changes its id: answer every player position packet with the id that it carries."
	}
}
