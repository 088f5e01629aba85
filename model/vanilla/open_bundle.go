package vanilla

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// bundlePatience is far longer than a bundle takes to arrive, even through a stall.
const bundlePatience = 2 * time.Second

// openBundle finds a bundle that doesn't close. Its packet is 0 if none is open, or it has been reported.
type openBundle struct {
	packet int
	at     time.Duration
}

func (r *openBundle) clone() detector { return new(*r) }

func (r *openBundle) onForget(*env) { *r = openBundle{} }

func (r *openBundle) onEvent(_ *env, p *event.Packet, e event.Event) {
	if b, ok := e.(*event.Bundle); ok {
		if *r = (openBundle{}); b.Open {
			*r = openBundle{p.Number, p.At}
		}
	}
}

func (r *openBundle) onTick(w *env) {
	b := *r
	if b.packet == 0 || w.Clock.Last-b.at <= bundlePatience {
		return
	}
	*r = openBundle{}
	if f := w.ledger.Raise(model.Sighting{Rule: rule.OpenBundle, At: b.at, Packets: [3]int{b.packet}}); f != nil {
		f.Message = fmt.Sprintf("the bundle that packet %d opened was still open after %v, and the client applies nothing meanwhile", b.packet, bundlePatience)
	}
}
