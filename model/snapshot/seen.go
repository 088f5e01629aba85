package snapshot

import (
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/seen"
	"ticktap/model/snapshot/internal/client"
)

// seenShown is how long an entity's last seen position is shown. Frames come in batches, or are samples.
const seenShown = time.Second

// frame is one frame of the real client, as the rules get it.
type frame struct {
	at     time.Duration
	packet int
	// gap is the time since the frame before, if this one is slow.
	gap  seen.Span
	slow bool
	// placed are the entities that the stream has, and unknown the others.
	placed  []placed
	unknown []event.SeenEntity
}

type placed struct {
	*client.Entity
	track *seen.Track
	local bool
}

// frame takes what the real client drew. A frame that is older than the last is left out.
func (w *World) frame(p *event.Packet, s *event.Seen) {
	c, log, f := w.env.client, w.env.seen, &w.scratch
	*f = frame{at: max(0, s.DrawnAt(p)), packet: p.Number, placed: f.placed[:0], unknown: f.unknown[:0]}
	if last, _ := log.Last(); f.at < last {
		return
	}
	f.gap, f.slow = log.Add(f.at, len(s.Entities) > 0, s.Resumed)
	for _, drawn := range s.Entities {
		if e := c.ByID(drawn.ID); e != nil {
			f.placed = append(f.placed, placed{e, log.Place(e.Key(), f.at, drawn.Pos), drawn.Local || drawn.ID == c.Self()})
		} else {
			f.unknown = append(f.unknown, drawn)
		}
	}
	for _, h := range w.hooks.frame {
		h.frame(&w.env, f)
	}
}

func (w *World) describeSeen(v *model.Entity, e *client.Entity) {
	now := w.env.client.Now()
	if t := w.env.seen.Track(e.Key()); t != nil && now-t.Until <= seenShown {
		v.Seen, v.SeenAgeMS = model.At(t.End), model.Number(float64((now-t.Until).Microseconds())/1000)
	}
}
