package tap

import (
	"bytes"
	"sync"
	"time"

	"ticktap/replay/record"
)

const (
	// blockSize is the step in which a queue grows. Growing never moves queued
	// bytes, which would stall every connection in the middle of a burst.
	blockSize = 1 << 20
	// entrySize is about what an entry costs beside its data. Counting it bounds
	// a queue of tiny writes too.
	entrySize = 64
	// keptEntries is the most that an emptied queue keeps room for.
	keptEntries = 4096
)

// traffic is the kind of an entry that holds raw bytes for a [Stream].
const traffic record.Kind = 0

// blocks lends memory to queues. The collector takes it back after a burst.
var blocks = sync.Pool{New: func() any { return new([blockSize]byte) }}

type entry struct {
	at   time.Duration
	conn *Conn // nil when it concerns all
	kind record.Kind
	dir  record.Dir
	data []byte
	lost int64 // the bytes that a gap stands for
}

// side is one direction of one connection.
type side struct {
	conn *Conn
	dir  record.Dir
}

// queue holds what has happened since the last drain.
type queue struct {
	entries []entry
	blocks  []*[blockSize]byte
	free    []byte // the unused end of the last block
	size    int
	// gaps has the index of the entry that counts a side's current loss.
	gaps map[side]int
}

func (q *queue) push(e entry, data []byte) {
	e.data = q.store(data)
	q.entries = append(q.entries, e)
	q.size += entrySize + len(data)
}

func (q *queue) store(data []byte) []byte {
	if len(data) > blockSize/8 {
		return bytes.Clone(data) // it could waste much of a block
	}
	if len(data) > len(q.free) {
		block := blocks.Get().(*[blockSize]byte)
		q.blocks, q.free = append(q.blocks, block), block[:]
	}
	n := copy(q.free, data)
	stored := q.free[:n:n]
	q.free = q.free[n:]
	return stored
}

func (q *queue) reset() {
	for _, block := range q.blocks {
		blocks.Put(block)
	}
	clear(q.blocks)
	clear(q.entries)
	if cap(q.entries) > keptEntries {
		q.entries = nil
	}
	*q = queue{entries: q.entries[:0], blocks: q.blocks[:0]}
}
