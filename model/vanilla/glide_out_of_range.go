package vanilla

import (
	"fmt"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// glideOutOfRange finds a teleport_duration that a server would not keep.
type glideOutOfRange struct{}

func (r *glideOutOfRange) clone() detector { return r }

func (*glideOutOfRange) onMetadata(w *env, p *event.Packet, e *client.Entity, m *event.Metadata) {
	ticks := int(m.TeleportDuration)
	glides := e.Display != nil && w.Is.Displays != client.DisplaySet
	inRange := ticks >= 0 && ticks <= event.MaxGlide
	if !glides || !m.Set.Has(event.FieldTeleportDuration) || inRange {
		return
	}
	f := w.raiseAt(e, mainVariant, model.Sighting{Rule: rule.GlideOutOfRange, At: p.At, Size: float64(abs(ticks)), Packets: [3]int{p.Number}})
	if f != nil {
		f.Message = fmt.Sprintf("%s gets a teleport_duration of %d, outside 0 to %d", e.Title(), ticks, event.MaxGlide)
		f.Numbers = []model.Figure{{Name: "duration_ticks", Value: float64(ticks)}, {Name: "limit", Value: event.MaxGlide}}
	}
}
