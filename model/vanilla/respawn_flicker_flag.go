package vanilla

import (
	"fmt"
	"time"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// steadyTicks is how long an entity must have been shown or hidden before a blink. One that blinks on purpose does so faster.
const steadyTicks = 15

// flagFlicker finds an entity whose invisible flag keeps being overwritten, and put right again.
type flagFlicker struct{ flags slot.Table[flagHistory] }

type flagHistory struct {
	invisible bool
	// changed is when the flag last changed, in packet. It had been as it was for steady.
	changed, steady time.Duration
	packet          int
	// times are the last blinks, newest last.
	times [blinks]time.Duration
	count int
}

func (r *flagFlicker) clone() detector { return &flagFlicker{r.flags.Clone()} }

func (r *flagFlicker) onForget(*env) { r.flags.Clear() }

func (r *flagFlicker) onMetadata(w *env, p *event.Packet, e *client.Entity, m *event.Metadata) {
	if !m.Set.Has(event.FieldFlags) || !e.Kind.Living {
		return
	}
	h, invisible := r.flags.Of(e.Slot), m.Flags&event.FlagInvisible != 0
	if invisible == h.invisible {
		return
	}
	lasted, before := p.At-max(h.changed, e.Born), *h
	h.invisible, h.changed, h.steady, h.packet = invisible, p.At, lasted, p.Number
	brief := lasted <= blinkTicks*w.Clock.Length && !w.Clock.Together(before.changed, p.At)
	if !brief || before.steady < steadyTicks*w.Clock.Length {
		return
	}
	copy(h.times[:], h.times[1:])
	h.times[blinks-1], h.count = p.At, h.count+1
	took := p.At - h.times[0]
	if h.count < blinks || took > slowBlinkWindow {
		return
	}
	f := raiseAs(w, true, model.Sighting{Rule: rule.RespawnFlicker, Group: e.Kind.Name + " flag", Entity: e.Key, At: p.At, Packets: [3]int{before.packet, p.Number}})
	if f == nil {
		return
	}
	what := "vanished"
	if invisible {
		what = "showed"
	}
	f.Message = fmt.Sprintf("%s %s for a moment %s in %.1f s: its invisible flag is changed, and changed back", e.Title(), what, prose.Count(blinks, "time"), took.Seconds())
	f.Fix = "The flags share one byte (metadata index 0), so an update for glowing, fire or sneaking overwrites the rest. Keep bit 0x20 as it is in each."
	f.Numbers = []model.Figure{{Name: "period_ms", Value: float64(took.Milliseconds()) / (blinks - 1)}}
}
