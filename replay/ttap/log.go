package ttap

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"
	"time"

	"ticktap/internal/helper/timecode"
	"ticktap/replay/record"
)

// File is where a log keeps its chunks.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}

// chunk is a sealed run of records. With neither data nor an offset, it is lost.
type chunk struct {
	header
	// data holds the records while they are in memory.
	data []byte
	// offset is the place of the header in the file, or 0.
	offset int64
	// loss says why the records are gone.
	loss string
	// restored are records that stand in for some of those.
	restored []byte
}

// Log is a recording. One goroutine may write it while others read it through cursors.
type Log struct {
	writer

	mu     sync.Mutex
	file   File
	chunks []chunk
	// tail is the part of the unsealed chunk that readers may see.
	tail     []byte
	tailFrom time.Duration
	horizon  time.Duration
	live     bool
	start    time.Time
	failure  error
	cut      string

	// source and check are nil unless this is a view: see [Log.Watched].
	source *Log
	check  func(time.Duration) error
}

// Cut says where an opened file stops, if it lacks its end. Otherwise it is empty.
func (l *Log) Cut() string { return l.cut }

// Horizon is the time up to which the log is complete: no record before it is yet to come.
func (l *Log) Horizon() time.Duration {
	if l.source != nil {
		return l.source.Horizon()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.horizon
}

// Live reports whether the log is still being written.
func (l *Log) Live() bool {
	if l.source != nil {
		return l.source.Live()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.live
}

// Start is the date of time zero. It is the zero time when the source had none.
func (l *Log) Start() time.Time { return l.start }

// Err says why records are not reaching the disk, or is nil while they are.
// The log stays readable and tries again with every chunk.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.failure
}

// Close finishes the log and releases its file.
func (l *Log) Close() error {
	err := l.Finish()
	if l.file == nil {
		return err
	}
	if closeErr := l.file.Close(); err == nil {
		err = closeErr
	}
	return err
}

// block is the records of one chunk, or as many as there are so far.
type block struct {
	data   []byte
	from   time.Duration
	sealed bool
	// lost is true when data is a gap record in place of the real ones.
	lost bool
}

// block returns chunk i, inflating it into *scratch if it isn't in memory.
func (l *Log) block(i int, scratch *buffers) (block, error) {
	if l.source != nil {
		return l.watchedBlock(i, scratch)
	}
	l.mu.Lock()
	if i >= len(l.chunks) {
		defer l.mu.Unlock()
		return block{data: l.tail, from: l.tailFrom}, nil
	}
	c, file := l.chunks[i], l.file
	l.mu.Unlock()

	switch {
	case c.loss != "":
		return gapBlock(c), nil
	case c.data != nil || c.size == 0:
		return block{data: c.data, from: c.from, sealed: true}, nil
	}
	data, err := scratch.inflate(file, c)
	if err != nil {
		return block{}, fmt.Errorf("reading the recording at %s: %w", timecode.Format(c.from), err)
	}
	return block{data: data, from: c.from, sealed: true}, nil
}

// gapBlock stands in for a lost chunk.
func gapBlock(c chunk) block {
	gap := record.Record{Kind: record.Gap, Data: record.Marshal(record.Loss{Bytes: int64(c.size), Reason: c.loss})}
	return block{data: appendRecord(slices.Clip(c.restored), &gap, 0), from: c.from, sealed: true, lost: true}
}

// buffers are reused from one chunk to the next.
type buffers struct{ stored, data []byte }

func (b *buffers) read(file io.ReaderAt, c chunk) ([]byte, error) {
	if cap(b.stored) < int(c.stored) {
		b.stored = make([]byte, c.stored)
	}
	stored := b.stored[:c.stored]
	if n, err := file.ReadAt(stored, c.offset+chunkHeaderSize); n < len(stored) {
		return nil, err
	}
	return stored, nil
}

func (b *buffers) inflate(file io.ReaderAt, c chunk) ([]byte, error) {
	stored, err := b.read(file, c)
	if err != nil {
		return nil, err
	}
	z, err := decompressor()
	if err != nil {
		return nil, err
	}
	b.data, err = z.DecodeAll(stored, b.data[:0])
	return b.data, err
}

// Bytes returns a read-only File that holds data.
func Bytes(data []byte) File { return readOnly{bytes.NewReader(data)} }

type readOnly struct{ io.ReaderAt }

func (readOnly) WriteAt([]byte, int64) (int, error) { return 0, fs.ErrPermission }
func (readOnly) Close() error                       { return nil }
