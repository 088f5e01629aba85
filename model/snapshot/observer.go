package snapshot

import (
	"ticktap/model/body"
	"ticktap/model/event"
	"ticktap/model/snapshot/internal/client"
)

// observer passes what the client does on to the rules, the player and the ledger. It keeps those methods out of [World].
type observer struct{ w *World }

func (o observer) Arriving(a *client.Arrival) {
	for _, h := range o.w.hooks.arriving {
		h.arriving(&o.w.env, a)
	}
}

func (o observer) Clocked(a *client.Arrival) {
	for _, h := range o.w.hooks.clocked {
		h.clocked(&o.w.env, a)
	}
}

func (o observer) Applied(a *client.Arrival) {
	for _, h := range o.w.hooks.applied {
		h.applied(&o.w.env, a)
	}
}

func (o observer) Removing(e *client.Entity) {
	for _, h := range o.w.hooks.removing {
		h.removing(&o.w.env, e)
	}
}

func (o observer) Moved(a *client.Arrival, m *client.Move) {
	for _, h := range o.w.hooks.moved {
		h.moved(&o.w.env, a, m)
	}
}

func (o observer) Snapped(e *client.Entity, s client.Snap) {
	for _, h := range o.w.hooks.snapped {
		h.snapped(&o.w.env, e, s)
	}
}

func (o observer) BodyUpdated(a *client.Arrival, e *client.Entity, outcome body.Outcome) {
	for _, h := range o.w.hooks.bodyUpdated {
		h.bodyUpdated(&o.w.env, a, e, outcome)
	}
}

func (o observer) Sampling(a *client.Arrival, e *client.Entity) {
	for _, h := range o.w.hooks.sampling {
		h.sampling(&o.w.env, a, e)
	}
}

func (o observer) Restarting() {
	for _, h := range o.w.hooks.restarting {
		h.restarting(&o.w.env)
	}
}

func (o observer) Ticked(t *client.Tick) (waiting bool) {
	for _, h := range o.w.hooks.tick {
		waiting = h.tick(&o.w.env, t) || waiting
	}
	return waiting
}

func (o observer) Acknowledged(a *client.Arrival, e *client.Entity, input int64, teleported bool) {
	if teleported {
		o.w.env.player.Teleported(a.Packet, input, e.Pos)
	} else if d, diverged := o.w.env.player.Ack(a.Packet, e.ID(), input, e.Pos); diverged {
		for _, h := range o.w.hooks.corrected {
			h.diverged(&o.w.env, a.Packet, d)
		}
	}
}

func (o observer) Mode(a *client.Arrival, mode string) { o.w.env.ledger.Mode(mode, a.At) }

func (o observer) Trouble(p *event.Packet, t *event.Trouble) { o.w.env.ledger.Trouble(p, t) }
