package tap

import (
	"time"

	"ticktap/replay/record"
)

// preamble is how much of each direction may use the queue's reserve. The
// start of a connection says how to read the rest, so losing it would lose all.
const preamble = 8 << 10

// Stream turns the raw bytes of one connection into records. A [Recorder]
// calls it from one goroutine, away from the sockets.
type Stream interface {
	// Write takes the bytes of one call of [Conn.Traffic]. It must not keep them.
	Write(at time.Duration, dir record.Dir, data []byte) error
	// Lose says that bytes are missing. The next Write starts a message.
	Lose(dir record.Dir)
	// Flush records what is left over at the end.
	Flush(at time.Duration) error
}

// Conn records one connection. It is safe for concurrent use.
type Conn struct {
	recorder *Recorder
	id       int
	stream   Stream

	// The recorder's mutex guards these.
	queued [2]int64
	losing [2]bool
	closed bool
}

// Open starts a connection, numbered from 1. newStream gets that number and
// the sink for the connection's messages, and must not call the recorder.
func (r *Recorder) Open(opening record.Opening, newStream func(conn int, sink record.Sink) Stream) *Conn {
	data := record.Marshal(opening)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.conns++
	c := &Conn{recorder: r, id: r.conns, stream: newStream(r.conns, &r.log)}
	r.push(entry{conn: c, kind: record.Open}, data)
	return c
}

// Traffic stamps and copies data. Call it just before forwarding data, so that
// no answer can be recorded ahead of it. boundary is the offset of the first
// message that starts in data, or len(data) if none does: recording resumes
// there after an overflow.
func (c *Conn) Traffic(dir record.Dir, data []byte, boundary int) {
	r := c.recorder
	r.mu.Lock()
	defer r.mu.Unlock()
	if c.closed || r.closed || len(data) == 0 {
		return
	}
	switch {
	case r.queue.size >= c.limit(dir), c.losing[dir] && boundary == len(data):
		c.lose(dir, len(data))
		return
	case c.losing[dir]:
		if boundary > 0 {
			c.lose(dir, boundary)
		}
		data, c.losing[dir] = data[boundary:], false
		delete(r.queue.gaps, side{c, dir})
	}
	c.queued[dir] += int64(len(data))
	r.push(entry{conn: c, kind: traffic, dir: dir}, data)
}

// limit is the size of the queue at which this direction starts to lose traffic.
func (c *Conn) limit(dir record.Dir) int {
	limit := c.recorder.limit
	if c.queued[dir] < preamble {
		limit += limit / 8
	}
	return limit
}

// lose adds to the gap that is still in the queue, or starts one.
func (c *Conn) lose(dir record.Dir, bytes int) {
	c.losing[dir] = true
	q := c.recorder.queue
	if i, ok := q.gaps[side{c, dir}]; ok {
		q.entries[i].lost += int64(bytes)
		return
	}
	if q.gaps == nil {
		q.gaps = make(map[side]int)
	}
	q.gaps[side{c, dir}] = len(q.entries)
	c.recorder.push(entry{conn: c, kind: record.Gap, dir: dir, lost: int64(bytes)}, nil)
}

// RoundTrip records a sample of the client's ping, unless the queue is full.
func (c *Conn) RoundTrip(ping time.Duration) {
	data := record.Marshal(record.Ping{Micros: ping.Microseconds()})
	r := c.recorder
	r.mu.Lock()
	defer r.mu.Unlock()
	if !c.closed && r.queue.size < r.limit {
		r.push(entry{conn: c, kind: record.RoundTrip}, data)
	}
}

// Close ends the connection. Whatever comes later is ignored.
func (c *Conn) Close(reason string) {
	r := c.recorder
	r.mu.Lock()
	defer r.mu.Unlock()
	if !c.closed {
		c.closed = true
		r.push(entry{conn: c, kind: record.Close}, []byte(reason))
	}
}
