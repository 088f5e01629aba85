package vanilla

import (
	"fmt"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

func (w *World) checkGlideRange(p *event.Packet, e *entity, m *event.Metadata) {
	ticks := int(m.TeleportDuration)
	if !m.Set.Has(event.FieldTeleportDuration) || w.is.displays == displaySet || ticks >= 0 && ticks <= event.MaxGlide {
		return
	}
	f := w.raiseAt(e, mainVariant, model.Sighting{Rule: rule.GlideOutOfRange, At: p.At, Size: float64(abs(ticks)), Packets: [3]int{p.Number}})
	if f != nil {
		f.Message = fmt.Sprintf("%s gets a teleport_duration of %d, outside 0 to %d", e.title(), ticks, event.MaxGlide)
		f.Numbers = []model.Figure{{Name: "duration_ticks", Value: float64(ticks)}, {Name: "limit", Value: event.MaxGlide}}
	}
}
