package ttap

import (
	"errors"
	"fmt"
	"os"
	"time"

	"ticktap/internal/helper/timecode"
	"ticktap/replay/record"
)

const (
	// sealEvery keeps what a crash can lose well under a second.
	sealEvery = 500 * time.Millisecond
	// residentSaved is how much of the newest traffic stays in memory, so that
	// a live view needn't inflate what was just written.
	residentSaved = 4 << 20
	// residentUnsaved is how much is held for want of a disk, and how large an
	// import grows before it spills to a temporary file.
	residentUnsaved = 32 << 20
)

// writer is the part of a log that only the writing goroutine touches.
type writer struct {
	open    []byte
	records uint32
	// from is where the open chunk starts, and last the time of its last record.
	from, last time.Duration
	// now is the latest time seen; opened is when the open chunk got its first record.
	now, opened time.Duration

	// size is the length of the file, and saved the first chunk that isn't in it.
	size  int64
	saved int
	// oldest is the first chunk in memory, and resident the bytes from there on.
	oldest, resident int
	// temporary is true for a log that only goes to disk when it outgrows memory.
	temporary bool
	scratch   []byte
	// limit is the size cap, or 0, and capped says when the file was ended there.
	limit  int64
	capped error
}

// Create starts a recording in file, which must be empty.
func Create(file File, start time.Time) (*Log, error) {
	if _, err := file.WriteAt(fileHeader(start), 0); err != nil {
		return nil, err
	}
	return &Log{writer: writer{size: fileHeaderSize}, file: file, live: true, start: start}, nil
}

// NewMemory starts a log that isn't kept, for imports and tests. A large one
// spills to a temporary file, which Close removes.
func NewMemory() *Log {
	return &Log{writer: writer{size: fileHeaderSize, temporary: true}, live: true}
}

// Append implements [record.Sink]. Readers see r after the next Advance or
// Finish. A record from the past is stored at the latest time seen. Trouble
// with the disk is not an error here: see [Log.Err].
func (l *Log) Append(r record.Record) error {
	if len(r.Data) > record.MaxData {
		return fmt.Errorf("a message of %d bytes is over the limit of %d", len(r.Data), record.MaxData)
	}
	if r.Time > MaxTime {
		return fmt.Errorf("a record at %s is past the limit of a year", timecode.Format(r.Time))
	}
	l.now = max(l.now, r.Time.Truncate(time.Microsecond))
	if l.records == 0 {
		l.opened = l.now
	}
	l.open = appendRecord(l.open, &r, l.now-l.last)
	l.last = l.now
	l.records++
	if len(l.open) >= chunkTarget {
		l.seal(0)
	}
	return nil
}

// Advance shows readers all records so far, and promises that none before now will come.
func (l *Log) Advance(now time.Duration) {
	l.now = max(l.now, min(now, MaxTime).Truncate(time.Microsecond))
	if l.records > 0 && l.now-l.opened >= sealEvery {
		l.seal(0)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tail, l.horizon = l.open, l.now
}

// Finish ends the recording and reports whether all of it was saved. The log stays readable.
func (l *Log) Finish() error {
	if !l.Live() {
		return nil
	}
	l.seal(flagLast)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.live = false
	return l.failure
}

func (l *Log) seal(flags uint32) {
	c := chunk{data: l.open, header: header{
		sequence: uint32(len(l.chunks)), flags: flags,
		size: uint32(len(l.open)), records: l.records, from: l.from, to: l.now,
	}}
	l.resident += cap(l.open)
	// Readers may hold the old buffer, so the next chunk gets its own.
	l.open, l.records, l.from, l.last = make([]byte, 0, min(len(l.open), chunkTarget)+4096), 0, l.now, l.now

	l.mu.Lock()
	l.chunks = append(l.chunks, c)
	l.tail, l.tailFrom, l.horizon = nil, l.from, l.now
	l.mu.Unlock()

	if !l.temporary || l.resident > residentUnsaved || l.file != nil {
		err := l.save()
		l.mu.Lock()
		l.failure = err
		l.mu.Unlock()
	}
	l.evict()
}

// save writes the chunks that aren't in the file yet. A failed write is
// overwritten by the next try, so the file never has a hole.
func (l *Log) save() error {
	if l.capped != nil {
		return l.capped
	}
	if l.file == nil {
		if err := l.spill(); err != nil {
			return err
		}
	}
	for ; l.saved < len(l.chunks); l.saved++ {
		c := l.chunks[l.saved]
		if err := l.pack(&c); err != nil {
			return err
		}
		if l.overCap(len(l.scratch)) {
			return l.endAtCap(c)
		}
		if _, err := l.file.WriteAt(l.scratch, l.size); err != nil {
			return err
		}
		c.offset = l.size
		l.size += int64(len(l.scratch))
		l.mu.Lock()
		l.chunks[l.saved] = c
		l.mu.Unlock()
	}
	return nil
}

// pack completes c's header, and leaves the chunk as it is stored in l.scratch.
func (l *Log) pack(c *chunk) error {
	z, err := compressor()
	if err != nil {
		return err
	}
	l.scratch = z.EncodeAll(c.data, append(l.scratch[:0], make([]byte, chunkHeaderSize)...))
	c.stored, c.sum = uint32(len(l.scratch)-chunkHeaderSize), checksum(l.scratch[chunkHeaderSize:])
	c.put(l.scratch)
	return nil
}

// evict drops the oldest chunks from memory. One that never reached the disk is lost.
func (l *Log) evict() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for ; l.resident > residentSaved; l.oldest++ {
		c := &l.chunks[l.oldest]
		if l.oldest >= l.saved {
			if l.resident <= residentUnsaved {
				return
			}
			c.loss = fmt.Sprintf("it could not be saved: %v", l.failure)
			l.saved++
		}
		l.resident -= cap(c.data)
		c.data = nil
	}
}

func (l *Log) spill() error {
	f, err := os.CreateTemp("", "ticktap-*.ttap")
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	// Where an open file can be unlinked, not even a crash leaves it behind.
	if os.Remove(f.Name()) == nil {
		l.file = f
	} else {
		l.file = removedOnClose{f}
	}
	return nil
}

type removedOnClose struct{ *os.File }

func (f removedOnClose) Close() error { return errors.Join(f.File.Close(), os.Remove(f.Name())) }
