package vanilla

import (
	"slices"
	"time"

	"ticktap/model/event"
)

// maxUnconfirmed bounds the teleports that wait: three seconds of one a tick.
const maxUnconfirmed = 64

// confirms follows the teleports that the client has yet to confirm.
type confirms struct {
	waiting     []unconfirmed
	confirmedAt time.Duration
}

type unconfirmed struct {
	id      int32
	packet  int
	at, due time.Duration
	// loading is true for the teleport of a join or respawn, and those that wait behind it.
	loading bool
}

func (c confirms) clone() confirms {
	c.waiting = slices.Clone(c.waiting)
	return c
}

func (c *confirms) await(w *env, p *event.Packet, id int32, loading bool) {
	if w.Options.ReplayMod {
		return // it has none of the client's packets
	}
	if len(c.waiting) == maxUnconfirmed {
		c.waiting = slices.Delete(c.waiting, 1, 2) // the oldest one times the stall
	}
	loading = loading || len(c.waiting) > 0 && c.waiting[0].loading
	c.waiting = append(c.waiting, unconfirmed{id, p.Number, p.At, p.At + w.ledger.AnswerTime(), loading})
}

// confirm settles the teleport with this id and all before it: the server waits only for its latest.
func (c *confirms) confirm(at time.Duration, id int32) {
	if i := slices.IndexFunc(c.waiting, func(u unconfirmed) bool { return u.id == id }); i >= 0 {
		c.waiting, c.confirmedAt = slices.Delete(c.waiting, 0, i+1), at
	}
}
