package tap

import (
	"time"

	"ticktap/replay/record"
)

// OpenMessages starts a connection whose transport marks where messages end.
// It is recorded with [Conn.Message], and not with [Conn.Traffic].
func (r *Recorder) OpenMessages(opening record.Opening) *Conn {
	return r.Open(opening, func(int, record.Sink) Stream { return framed{} })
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

// framed is the stream of a connection that has no bytes to split.
type framed struct{}

func (framed) Write(time.Duration, record.Dir, []byte) error { return nil }
func (framed) Lose(record.Dir)                               {}
func (framed) Flush(time.Duration) error                     { return nil }
