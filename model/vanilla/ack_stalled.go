package vanilla

import (
	"fmt"
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

const (
	// maxUnconfirmed bounds the teleports that wait: three seconds of one a tick.
	maxUnconfirmed = 64
	// loadingTime is how much longer a client may take while it loads a world.
	loadingTime = 10 * time.Second
)

// ackWatch follows the teleports that the client has yet to confirm.
type ackWatch struct {
	waiting     []unconfirmed
	confirmedAt time.Duration
	// raised is true from a warning until the client has caught up.
	raised bool
}

type unconfirmed struct {
	id      int32
	packet  int
	at, due time.Duration
	// loading is true for the teleport of a join or respawn.
	loading bool
}

func (w *World) awaitConfirm(p *event.Packet, id int32, kind model.TeleportKind) {
	if w.options.ReplayMod {
		return
	}
	a := &w.corrections.acks
	if len(a.waiting) == maxUnconfirmed {
		a.waiting = slices.Delete(a.waiting, 1, 2) // the oldest one times the stall
	}
	loading := kind == model.TeleportJoin || kind == model.TeleportRespawn || len(a.waiting) > 0 && a.waiting[0].loading
	a.waiting = append(a.waiting, unconfirmed{id, p.Number, p.At, p.At + w.ledger.AnswerTime(), loading})
}

// confirm settles the teleport with this id and all before it: the server waits only for its latest.
func (a *ackWatch) confirm(at time.Duration, id int32) {
	if i := slices.IndexFunc(a.waiting, func(u unconfirmed) bool { return u.id == id }); i >= 0 {
		a.waiting, a.confirmedAt = slices.Delete(a.waiting, 0, i+1), at
		a.raised = a.raised && len(a.waiting) > 0
	}
}

func (w *World) checkAcks(now time.Duration) {
	a := &w.corrections.acks
	if a.raised || len(a.waiting) == 0 {
		return
	}
	oldest := a.waiting[0]
	due := oldest.due
	if oldest.loading {
		due += loadingTime
	}
	if now <= due {
		return
	}
	a.raised = true
	waited := float64((due - oldest.at).Milliseconds())
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.AckStalled, Entity: w.corrections.last.entity, At: due, Size: waited, Packets: [3]int{oldest.packet},
	})
	if f != nil {
		f.Message = fmt.Sprintf("teleport %d had no confirm after %.0f ms, and the server ignores the player's moves until it has one", oldest.id, waited)
		f.Numbers = []model.Figure{{Name: "waited_ms", Value: waited}}
		f.Fix = "If the client sent nothing else either, it froze or the link stalled. Otherwise a mod, bot or proxy " +
			"drops the confirm or changes its id: answer every player position packet with the id that it carries."
	}
}
