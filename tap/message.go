package tap

import "ticktap/replay/record"

// MessageStream is the [Stream] of a connection whose transport marks where
// messages end, and which is therefore recorded with [Conn.Message].
type MessageStream interface {
	Stream
	// Message records what one call of [Conn.Message] passed. It must not keep the data.
	Message(r record.Record) error
}

// Message stamps and copies one whole message of kind Text or Binary. Call it
// just before forwarding, so that no answer can be recorded ahead of it.
func (c *Conn) Message(kind record.Kind, dir record.Dir, data []byte) {
	r := c.recorder
	r.mu.Lock()
	defer r.mu.Unlock()
	if c.closed || r.closed {
		return
	}
	if r.queue.size >= c.limit(dir) {
		c.lose(dir, len(data))
		return
	}
	if c.losing[dir] {
		c.losing[dir] = false
		delete(r.queue.gaps, side{c, dir})
	}
	c.queued[dir] += int64(max(len(data), 1))
	r.push(entry{conn: c, kind: kind, dir: dir}, data)
}

// Skip records a gap for a message that was forwarded without being recorded.
func (c *Conn) Skip(dir record.Dir, loss record.Loss) {
	data := record.Marshal(loss)
	r := c.recorder
	r.mu.Lock()
	defer r.mu.Unlock()
	if !c.closed {
		r.push(entry{conn: c, kind: record.Gap, dir: dir}, data)
	}
}
