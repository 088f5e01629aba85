package ttap

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"time"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/prose"
	"ticktap/internal/helper/timecode"
	"ticktap/replay/record"
)

// Open reads the recording in file, which it never writes to. Damaged chunks
// become gaps and a cut file ends early; the warnings say what is lost.
func Open(file File, size int64) (log *Log, warnings []string, err error) {
	s := scan{log: &Log{file: file}, size: size}
	if err := s.fileHeader(); err != nil {
		return nil, nil, err
	}
	if err := s.chunks(); err != nil {
		return nil, nil, err
	}
	return s.log, s.warnings, nil
}

// scan builds the index of a file's chunks.
type scan struct {
	log      *Log
	size     int64
	next     uint32 // the sequence number that should follow
	closed   bool
	buffers  buffers
	warnings []string
}

func (s *scan) warn(text string) { s.warnings = append(s.warnings, text) }

func (s *scan) readAt(b []byte, offset int64) ([]byte, error) {
	n, err := s.log.file.ReadAt(b, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return b[:n], err
}

func (s *scan) fileHeader() error {
	b, err := s.readAt(make([]byte, fileHeaderSize), 0)
	switch {
	case err != nil:
		return err
	case len(b) < fileHeaderSize:
		return hint.With(errors.New("the recording ends inside its header"), "it holds nothing; record or copy it again")
	case le.Uint32(b[20:]) != checksum(b[:20]):
		s.warn("the file header is damaged: the date of the recording is lost")
	case le.Uint32(b[8:]) > formatVersion:
		err := fmt.Errorf("the recording has format version %d, and this ticktap reads up to %d", le.Uint32(b[8:]), formatVersion)
		return hint.With(err, "update ticktap")
	default:
		s.log.start = time.UnixMilli(int64(le.Uint64(b[12:])))
	}
	return nil
}

func (s *scan) chunks() error {
	offset, buf := int64(fileHeaderSize), make([]byte, chunkHeaderSize)
	for offset < s.size && !s.closed {
		b, err := s.readAt(buf, offset)
		if err != nil {
			return err
		}
		h, ok := parseHeader(b)
		if !ok || h.sequence < s.next || h.from < s.log.horizon {
			if offset, err = s.resync(offset + 1); err != nil {
				return err
			}
			continue
		}
		end := offset + chunkHeaderSize + int64(h.stored)
		if end > s.size {
			break
		}
		if err := s.add(chunk{header: h, offset: offset}); err != nil {
			return err
		}
		offset = end
	}
	switch {
	case !s.closed:
		s.log.cut = "the recording is cut short or still being written: it ends at " + timecode.Format(s.log.horizon)
		s.warn(s.log.cut)
	case offset < s.size:
		s.warn(fmt.Sprintf("ignored %s after the end of the recording", prose.Count(s.size-offset, "byte")))
	}
	return nil
}

func (s *scan) add(c chunk) error {
	if c.sequence > s.next {
		missing := chunk{header: header{from: s.log.horizon, to: c.from}}
		s.lose(missing, fmt.Sprintf("%d chunk(s) missing or damaged", c.sequence-s.next))
	}
	s.next, s.closed, s.log.horizon = c.sequence+1, c.flags&flagLast != 0, c.to
	stored, err := s.buffers.read(s.log.file, c)
	if err != nil {
		return err
	}
	if checksum(stored) != c.sum {
		s.lose(c, fmt.Sprintf("%s in a damaged chunk", prose.Count(c.records, "record")))
		return nil
	}
	s.log.chunks = append(s.log.chunks, c)
	return nil
}

func (s *scan) lose(c chunk, why string) {
	c.loss = fmt.Sprintf("%s to %s is lost: %s", timecode.Format(c.from), timecode.Format(c.to), why)
	s.log.chunks = append(s.log.chunks, c)
	s.warn(c.loss)
}

// resync returns the offset of the next chunk marker, or the end of the file.
func (s *scan) resync(offset int64) (int64, error) {
	buf := make([]byte, 4096)
	for ; offset < s.size; offset += int64(len(buf) - len(chunkMagic)) {
		b, err := s.readAt(buf, offset)
		if err != nil {
			return 0, err
		}
		if i := bytes.Index(b, []byte(chunkMagic)); i >= 0 {
			return offset + int64(i), nil
		}
	}
	return s.size, nil
}

// Recognise reports whether a file that starts with head is a recording, even
// one whose first bytes are damaged.
func Recognise(head []byte) bool {
	_, chunkFollows := parseHeader(head[min(len(head), fileHeaderSize):])
	return chunkFollows || bytes.HasPrefix(head, []byte(fileMagic))
}

// Damaged reports whether a log that [Open] returned has lost any chunk.
func (l *Log) Damaged() bool {
	return slices.ContainsFunc(l.chunks, func(c chunk) bool { return c.loss != "" })
}

// Restore puts r at the start of the last lost chunk before r.Time, in memory only. No cursor may be in use.
func (l *Log) Restore(r record.Record) {
	for i := sort.Search(len(l.chunks), func(i int) bool { return l.chunks[i].to > r.Time }) - 1; i >= 0; i-- {
		if l.chunks[i].loss != "" {
			l.chunks[i].restored = appendRecord(l.chunks[i].restored, &r, 0)
			return
		}
	}
}
