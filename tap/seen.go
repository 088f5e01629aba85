package tap

import (
	"time"

	"ticktap/decode/native"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// Seen records one frame that the real client drew at drawnAt. For a batch, call it for each frame, oldest first.
// With no entities it is only a frame time. A frame is dropped if the queue is full, if it is
// older than [event.MaxAgo], or if a number in it isn't finite. One from the future counts as drawn now.
func (c *Conn) Seen(drawnAt time.Time, frame event.Seen) {
	ago := max(0, time.Since(drawnAt))
	frame.Ago = float64(ago.Microseconds()) / 1000
	data, err := native.Append(nil, &frame)
	if err != nil || ago > event.MaxAgo || len(data) > record.MaxData {
		return
	}
	r := c.recorder
	r.mu.Lock()
	defer r.mu.Unlock()
	// Frames get only half of the queue, so that they never cost the game's own traffic its place.
	if !c.closed && r.queue.size < r.limit/2 {
		r.push(entry{conn: c, kind: record.Seen, dir: record.ToServer}, data)
	}
}
