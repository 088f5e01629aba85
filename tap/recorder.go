// Package tap stands between sockets and a recording. Proxies hand it a copy
// of the bytes that they forward, and all further work happens on another
// goroutine, so that a slow disk never holds up the game.
package tap

import (
	"maps"
	"slices"
	"sync"
	"time"

	"ticktap/replay/record"
)

const (
	// drainEvery is under a game tick, so a live view is never visibly behind.
	drainEvery = 15 * time.Millisecond
	// drainAt starts a drain early, so that a burst doesn't pile up.
	drainAt = 1 << 20
	// queueLimit bounds what waits for a stalled log. It is several times the
	// burst of chunks that a client gets on joining.
	queueLimit = 64 << 20
)

// Log is where a [Recorder] writes. It is called from one goroutine, and may block.
type Log interface {
	record.Sink
	// Advance promises that no record earlier than now will come.
	Advance(now time.Duration)
}

// Recorder stamps what happens on a tap and writes it to a log in order. It is
// safe for concurrent use, and only Close waits for the log.
type Recorder struct {
	start time.Time
	limit int
	wake  chan struct{}
	done  chan struct{}

	// mu is held while stamping, so that the queue is in order of time.
	mu     sync.Mutex
	queue  *queue
	conns  int
	closed bool

	// These belong to the draining goroutine.
	log  forgivingLog
	open map[int]*Conn
}

// NewRecorder starts the clock of a recording. The caller must call Close.
func NewRecorder(log Log) *Recorder { return newRecorder(log, queueLimit) }

func newRecorder(log Log, limit int) *Recorder {
	r := &Recorder{
		start: time.Now(),
		limit: limit,
		wake:  make(chan struct{}, 1),
		done:  make(chan struct{}),
		queue: new(queue),
		log:   forgivingLog{Log: log},
		open:  make(map[int]*Conn),
	}
	go r.run()
	return r
}

// now returns the time in the recording.
func (r *Recorder) now() time.Duration { return time.Since(r.start).Truncate(time.Microsecond) }

// Mark starts a named segment on all connections, or ends one when name is empty.
func (r *Recorder) Mark(name string) { r.note(record.Mark, []byte(name)) }

// Set notes a condition that holds from now on.
func (r *Recorder) Set(key, value string) {
	r.note(record.Setting, record.Marshal(record.KeyValue{Key: key, Value: value}))
}

// Close writes what is queued, ends the connections that are still open, and
// returns the log's first error. Whatever comes later is ignored.
func (r *Recorder) Close() error {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	r.hurry()
	<-r.done
	return r.log.err
}

// note queues a record that concerns all connections, however full the queue is.
func (r *Recorder) note(kind record.Kind, data []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.push(entry{kind: kind}, data)
}

// push stamps e and queues it with a copy of data. The caller holds r.mu.
func (r *Recorder) push(e entry, data []byte) {
	if r.closed {
		return
	}
	e.at = r.now()
	before := r.queue.size
	r.queue.push(e, data)
	if before < drainAt && r.queue.size >= drainAt {
		r.hurry()
	}
}

func (r *Recorder) hurry() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (r *Recorder) run() {
	defer close(r.done)
	ticker := time.NewTicker(drainEvery)
	defer ticker.Stop()
	batch := new(queue)
	for closed := false; !closed; {
		select {
		case <-ticker.C:
		case <-r.wake:
		}
		r.mu.Lock()
		batch, r.queue = r.queue, batch
		now := r.now()
		closed = r.closed
		r.mu.Unlock()

		for _, e := range batch.entries {
			r.write(e)
		}
		batch.reset()
		if closed {
			for _, id := range slices.Sorted(maps.Keys(r.open)) {
				r.write(entry{at: now, conn: r.open[id], kind: record.Close, data: []byte("the recording ended")})
			}
		}
		r.log.Advance(now)
	}
}

func (r *Recorder) write(e entry) {
	rec := record.Record{Time: e.at, Kind: e.kind, Dir: e.dir, Data: e.data}
	if e.conn != nil {
		rec.Conn = e.conn.id
	}
	switch e.kind {
	case traffic:
		r.log.keep(e.conn.stream.Write(e.at, e.dir, e.data))
		return
	case record.Text, record.Binary:
		if stream, ok := e.conn.stream.(MessageStream); ok {
			r.log.keep(stream.Message(rec))
			return
		}
	case record.Open:
		r.open[rec.Conn] = e.conn
	case record.Gap:
		e.conn.stream.Lose(e.dir)
		if len(rec.Data) == 0 {
			rec.Data = record.Marshal(record.Loss{Bytes: e.lost, Reason: "the recording fell behind the traffic"})
		}
	case record.Close:
		r.log.keep(e.conn.stream.Flush(e.at))
		delete(r.open, rec.Conn)
	}
	r.log.keep(r.log.Append(rec))
}

// forgivingLog keeps the first error to itself, so that streams stay in step
// with the wire and a log that recovers gets whole messages.
type forgivingLog struct {
	Log
	err error
}

func (l *forgivingLog) Append(r record.Record) error {
	l.keep(l.Log.Append(r))
	return nil
}

func (l *forgivingLog) keep(err error) {
	if l.err == nil {
		l.err = err
	}
}
