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

// openBundle is a bundle that has yet to close. Its packet is 0 if there is none, or it has been reported.
type openBundle struct {
	packet int
	at     time.Duration
}

func (w *World) noteBundle(p *event.Packet, b *event.Bundle) {
	if w.bundle = (openBundle{}); b.Open {
		w.bundle = openBundle{p.Number, p.At}
	}
}

func (w *World) tickBundle() {
	b := w.bundle
	if b.packet == 0 || w.clock.last-b.at <= bundlePatience {
		return
	}
	w.bundle = openBundle{}
	if f := w.ledger.Raise(model.Sighting{Rule: rule.OpenBundle, At: b.at, Packets: [3]int{b.packet}}); f != nil {
		f.Message = fmt.Sprintf("the bundle that packet %d opened was still open after %v, and the client applies nothing meanwhile", b.packet, bundlePatience)
	}
}
