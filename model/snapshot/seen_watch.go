package snapshot

import (
	"time"

	"ticktap/model/internal/seen"
	"ticktap/model/internal/watch"
)

// coarsestWatched is the longest time between two seen positions that still shows a fault of the motion.
const coarsestWatched = 300 * time.Millisecond

// seenWatcher is a watcher of the real client's frames. It has ticks of its own, since frames come late.
type seenWatcher struct {
	watch.Watcher
	ticks int64
	// next is the time of its next tick.
	next time.Duration
}

// frame draws the ticks up to a frame, on straight lines between the seen positions.
func (r *unexplained) frame(in *env, f *frame) {
	if len(f.placed) == 0 {
		return
	}
	c, w, length := in.client, &r.screen, in.client.Duration(1)
	w.Real = true
	if skipped := (f.at - seen.LongestStep - w.next) / length; skipped > 0 {
		w.ticks, w.next = w.ticks+int64(skipped), w.next+skipped*length
	}
	span, drawnAfter := r.pace(c)
	for ; w.next <= f.at; w.next += length {
		w.ticks++
		w.Begin(w.ticks, w.next, length)
		for _, e := range f.placed {
			if t := e.track; t.From < w.next {
				r.sample = watch.Sample{
					Key: e.Key(), Mover: watch.Sprite, Pos: t.At(w.next), Anchor: t.At(w.next), Packet: e.LastPacket(),
					Span: max(span, int(t.Length()/length)+1), Cut: !w.SeenLast(e.Key()) || t.Length() > coarsestWatched,
					Teleported: r.cutLately(c, e.Entity, drawnAfter+c.Now()-w.next),
				}
				if root := c.Root(e.Entity); root != e.Entity {
					r.sample.Carrier = root.Key()
				}
				w.See(&r.sample)
			}
		}
		w.End(names{c}, in.ledger)
	}
	for _, e := range f.placed {
		if t := e.track; t.Length() > 0 && t.Length() <= coarsestWatched {
			r.watcher.Overrule(e.Key(), t.From, t.Until)
		}
	}
}
