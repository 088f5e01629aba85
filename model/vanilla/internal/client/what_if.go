package client

import "ticktap/model/event"

// Preview calls look while a display has the label and settings that m, which may be nil, is about to give it.
func (e *Entity) Preview(m *event.Metadata, look func()) {
	if m == nil {
		look()
		return
	}
	was, d := e.traits, e.Display
	display := *d
	d.take(0, m)
	e.update(m)
	d.Blend.Duration, d.Blend.To, d.Blend.Billboard = int(d.Values.Duration), d.Values.Transform, d.Values.Billboard
	if !d.Exists {
		d.rest()
	}
	look()
	e.traits, *d = was, display
}

// AssumeDuration gives a display its interpolation_duration or teleport_duration without a packet.
func (e *Entity) AssumeDuration(field event.Fields, ticks int) {
	if e.Display.known |= field; field == event.FieldDuration {
		e.Display.Values.Duration = int32(ticks)
	} else {
		e.TeleportDuration = ticks
	}
}
