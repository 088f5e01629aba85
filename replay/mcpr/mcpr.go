// Package mcpr reads and writes ReplayMod recordings: ZIP archives that hold the packets
// one client received, with the time of each.
package mcpr

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/klauspost/readahead"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/inflation"
	"ticktap/replay/record"
)

// The entries of the archive that bear on movement.
const (
	packetsName  = "recording.tmcpr"
	metadataName = "metaData.json"
	markersName  = "markers.json"
)

// conn is the number of a replay's only connection.
const conn = 1

// A packet takes several bytes of a real replay. These bound the time that a small file can take.
const freePackets, packetsPerByte = 1_000_000, 4

var errTooMany = fmt.Errorf("it has more packets than the limit of a million plus %d for each byte of the file", packetsPerByte)

// Import writes the replay in r to sink as one connection. A cut or damaged
// file yields what it holds, with a warning.
func Import(r io.ReaderAt, size int64, sink record.Sink) (warnings []string, err error) {
	source := &watchedFile{ReaderAt: r}
	warnings, err = importArchive(source, size, sink)
	if source.err != nil {
		return warnings, fmt.Errorf("reading the replay: %w", source.err)
	}
	return warnings, err
}

// watchedFile remembers a failed read, which the ZIP and deflate readers would
// pass off as damage to the file.
type watchedFile struct {
	io.ReaderAt
	err error
}

func (f *watchedFile) ReadAt(p []byte, off int64) (int, error) {
	if off < 0 { // only a corrupt directory points there
		return 0, io.EOF
	}
	n, err := f.ReaderAt.ReadAt(p, off)
	if err != nil && !errors.Is(err, io.EOF) {
		f.err = err
	}
	return n, err
}

func importArchive(r io.ReaderAt, size int64, sink record.Sink) ([]string, error) {
	files, whole := openArchive(r, size)
	if files[packetsName] == nil {
		if !whole {
			return nil, hint.With(errors.New("not a ReplayMod recording, or cut before its first packet"),
				"a .mcpr is a ZIP archive; if this one was copied or downloaded, fetch it again")
		}
		return nil, hint.With(errors.New("this ZIP archive is not a ReplayMod recording: it has no "+packetsName),
			"ReplayMod keeps its .mcpr files in .minecraft/replay_recordings; if one is inside this archive, unpack it first")
	}
	packets, err := files[packetsName]()
	if err != nil {
		return nil, hint.With(fmt.Errorf("can't open the replay's %s: %w", packetsName, err),
			"use the file as ReplayMod wrote it, or pack it again with deflate")
	}
	defer packets.Close()

	im := importer{sink: sink}
	if !whole {
		im.lose("the replay is cut short: its ZIP directory is missing")
	}
	opening, err := readOpening(files)
	if err != nil {
		im.warn("the replay's Minecraft version is unknown: %v", err)
	}
	if im.markers, err = readMarkers(files); err != nil {
		im.warn("the replay's markers are left out: %v", err)
	}
	if err := sink.Append(record.Record{Conn: conn, Kind: record.Open, Data: record.Marshal(opening)}); err != nil {
		return im.warnings, err
	}
	// Inflating is the larger part of an import, so it gets a core of its own.
	inflated, err := readahead.NewReaderSize(inflation.Limit(packets, func() int64 { return size }), 4, 128<<10)
	if err != nil {
		return im.warnings, err
	}
	defer inflated.Close()
	err = im.copyPackets(&packetReader{r: bufio.NewReaderSize(inflated, 64<<10), left: freePackets + packetsPerByte*size})
	if end := readEnd(files, len(im.warnings) == 0); err == nil && (end.Time > im.now || end.Kind == record.Close) {
		end.Time = max(end.Time, im.now)
		err = sink.Append(end)
	}
	return im.warnings, err
}

type importer struct {
	sink     record.Sink
	markers  []marker // not yet written, in order of time
	now      time.Duration
	warnings []string
}

func (im *importer) warn(format string, args ...any) {
	im.warnings = append(im.warnings, fmt.Sprintf(format, args...))
}

// lose warns that packets are missing.
func (im *importer) lose(format string, args ...any) {
	im.warnings = append(im.warnings, record.Incomplete(im.sink, fmt.Sprintf(format, args...)))
}

func (im *importer) copyPackets(packets *packetReader) error {
	for count := 0; ; count++ {
		at, data, err := packets.next()
		if err != nil {
			switch {
			case errors.Is(err, io.ErrUnexpectedEOF):
				im.lose("the replay ends in mid-stream, after %d packets", count)
			case errors.Is(err, errTooMany), errors.Is(err, inflation.ErrTooLarge):
				im.lose("only the replay's first %d packets were read: %v", count, err)
			case !errors.Is(err, io.EOF):
				im.lose("the replay is damaged (%v); %d packets were read", err, count)
			}
			return im.markUntil(im.lastMarker())
		}
		at = max(at, im.now)
		if err := im.markUntil(at); err != nil {
			return err
		}
		im.now = at
		if err := im.sink.Append(record.Record{Time: at, Conn: conn, Kind: record.Binary, Dir: record.ToClient, Data: data}); err != nil {
			return err
		}
	}
}

func (im *importer) lastMarker() time.Duration {
	if len(im.markers) == 0 {
		return 0
	}
	return im.markers[len(im.markers)-1].at
}

// markUntil writes the markers that were set no later than at.
func (im *importer) markUntil(at time.Duration) error {
	for len(im.markers) > 0 && im.markers[0].at <= at {
		m := im.markers[0]
		im.markers = im.markers[1:]
		im.now = max(im.now, m.at)
		if err := im.sink.Append(record.Record{Time: im.now, Conn: conn, Kind: record.Mark, Data: []byte(m.name)}); err != nil {
			return err
		}
	}
	return nil
}

// packetReader reads recording.tmcpr, where each packet follows its time in
// milliseconds and its length, both 32-bit and big-endian.
type packetReader struct {
	r      *bufio.Reader
	header [8]byte
	buf    []byte
	// left is how many more entries may be read.
	left int64
}

// next returns a packet that is valid until the next call, or io.EOF.
func (p *packetReader) next() (time.Duration, []byte, error) {
	// Most packets lie whole in the buffer, and needn't be copied.
	if held, _ := p.r.Peek(p.r.Buffered()); len(held) > len(p.header) && p.left > 0 {
		rest := held[len(p.header):]
		if size := binary.BigEndian.Uint32(held[4:]); size > 0 && int64(size) <= int64(len(rest)) {
			p.left--
			_, err := p.r.Discard(len(p.header) + int(size))
			return timeIn(held), rest[:size], err
		}
	}
	var size uint32
	for size == 0 { // ReplayMod itself skips empty entries
		if _, err := io.ReadFull(p.r, p.header[:]); err != nil {
			return 0, nil, err
		}
		if p.left--; p.left < 0 {
			return 0, nil, errTooMany
		}
		size = binary.BigEndian.Uint32(p.header[4:])
	}
	if size > record.MaxData {
		return 0, nil, fmt.Errorf("a packet claims %d bytes", size)
	}
	p.buf = slices.Grow(p.buf[:0], int(size))[:size]
	if _, err := io.ReadFull(p.r, p.buf); err != nil {
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		return 0, nil, err
	}
	return timeIn(p.header[:]), p.buf, nil
}

func timeIn(header []byte) time.Duration {
	return time.Duration(int32(binary.BigEndian.Uint32(header))) * time.Millisecond
}
