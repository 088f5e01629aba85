package vanilla

import (
	"fmt"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// cancelShare is the share of a move that may be left over by a translation that was meant to cancel it.
const cancelShare = 0.1

// teleportTransformDesync finds a translation that lands at a tick, after a move that landed on arrival.
type teleportTransformDesync struct{ jumps slot.Table[jumps] }

// jumps sums a display's moves without a glide since a tick.
type jumps struct {
	way  event.Vec
	tick int64
	// packet is the last of them.
	packet int
}

func (r *teleportTransformDesync) clone() detector { return &teleportTransformDesync{r.jumps.Clone()} }

func (r *teleportTransformDesync) onForget(*env) { r.jumps.Clear() }

func (r *teleportTransformDesync) onDisplayMove(w *env, p *event.Packet, e *client.Entity, m displayMove) {
	if m.repeated || e.TeleportDuration > 0 {
		return
	}
	j := r.jumps.Of(e.Slot)
	if j.tick != w.Clock.Count {
		j.way = event.Vec{}
	}
	j.way, j.tick, j.packet = j.way.Add(m.step), w.Clock.Count, p.Number
}

func (r *teleportTransformDesync) onDisplayUpdate(w *env, e *client.Entity, u *update) {
	d, j := e.Display, r.jumps.Find(e.Slot)
	if !u.whole || j == nil || j.tick != w.Clock.Count-1 {
		return
	}
	landedOnArrival := w.Is.Displays == client.DisplaySnapsOnArrival && d.Knows(event.FieldTeleportDuration)
	landsNow := d.Blend.Duration <= 0 && u.Changed.Has(event.FieldTranslation)
	if !landedOnArrival || !landsNow {
		return
	}
	look, _ := w.Facing(d.Blend.Billboard, e.Pose.Look)
	shift := client.Orient(d.Blend.To.Translation.Sub(u.Old.To.Translation), look)
	moved := j.way.Len()
	if !(moved > visibleChange && shift.Len() > visibleChange) {
		return
	}
	w.ledger.Counters.Ghosts++
	f := w.raiseAt(e, mainVariant, model.Sighting{
		Rule: rule.TeleportTransformDesync, At: u.At, Size: moved, Packets: [3]int{j.packet, d.Packets.Translation},
	})
	if f == nil {
		return
	}
	f.Message = fmt.Sprintf("%s moves %.2f blocks on arrival, but its translation changes by %.2f only at the next tick", e.Title(), moved, shift.Len())
	if j.way.Add(shift).Len() < cancelShare*moved {
		f.Message += ": the two were meant to cancel"
	}
	f.Numbers = []model.Figure{{Name: "distance", Value: moved}, {Name: "translation", Value: shift.Len()}}
}
