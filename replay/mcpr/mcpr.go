// Package mcpr reads and writes ReplayMod recordings: ZIP archives that hold the packets
// one client received, with the time of each.
package mcpr

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/klauspost/readahead"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/inflation"
	"ticktap/internal/helper/prose"
	"ticktap/replay/internal/unpack"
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

// Options are what a caller knows beyond the file.
type Options struct {
	// Packed is the size of the outermost file that the replay came in, if that is another. It sets the limits.
	Packed int64
	// Protocol is that of a replay which doesn't name its own. If it is 0, FindVersion is asked, unless it is nil.
	Protocol int
	// FindVersion returns the protocol that fits a replay's first packets, or 0.
	FindVersion func(record.Opening, []record.Record) int
}

// Import writes the replay in r to sink as one connection. A cut or damaged
// file yields what it holds, with a warning.
func Import(r io.ReaderAt, size int64, sink record.Sink) (warnings []string, err error) {
	return Options{}.Import(r, size, sink)
}

// Import is like the package's [Import].
func (o Options) Import(r io.ReaderAt, size int64, sink record.Sink) (warnings []string, err error) {
	source := &watchedFile{ReaderAt: r}
	warnings, err = o.importArchive(source, size, sink)
	return warnings, cmp.Or(source.failure(), err)
}

// ImportPackets is Import for a bare recording.tmcpr. beside has the replay's other files, if they are there.
func (o Options) ImportPackets(r io.ReaderAt, size int64, beside fs.FS, sink record.Sink) (warnings []string, err error) {
	source := &watchedFile{ReaderAt: r}
	files := unpack.Folder{packetsName: func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(source, 0, size)), nil }}
	for _, name := range []string{metadataName, markersName} {
		if f, err := beside.Open(name); err == nil && f.Close() == nil {
			files[name] = func() (io.ReadCloser, error) { return beside.Open(name) }
		}
	}
	im := importer{sink: sink}
	err = im.importFiles(files, o, cmp.Or(o.Packed, size))
	return im.warnings, cmp.Or(source.failure(), err)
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

func (f *watchedFile) failure() error {
	if f.err == nil {
		return nil
	}
	return fmt.Errorf("reading the replay: %w", f.err)
}

func (o Options) importArchive(r io.ReaderAt, size int64, sink record.Sink) ([]string, error) {
	files, whole := unpack.ZIP(r, size)
	if files[packetsName] == nil {
		if !whole {
			return nil, hint.With(errors.New("not a ReplayMod recording, or cut before its first packet"),
				"a .mcpr is a ZIP archive; if this one was copied or downloaded, fetch it again")
		}
		return nil, hint.With(errors.New("this ZIP archive is not a ReplayMod recording: it has no "+packetsName),
			"ReplayMod keeps its .mcpr files in .minecraft/replay_recordings")
	}
	im := importer{sink: sink}
	if !whole {
		im.lose("the replay is cut short: its ZIP directory is missing")
	}
	err := im.importFiles(files, o, cmp.Or(o.Packed, size))
	return im.warnings, err
}

// importFiles reads a replay whose file has the given size.
func (im *importer) importFiles(files unpack.Folder, o Options, size int64) error {
	packets, err := files[packetsName]()
	if err != nil {
		return hint.With(fmt.Errorf("can't open the replay's %s: %w", packetsName, err),
			"use the file as ReplayMod wrote it, or pack it again with deflate")
	}
	defer packets.Close()
	opening := im.opening(files, o)
	if im.markers, err = readMarkers(files); err != nil {
		im.warn("the replay's markers are left out: %v", err)
	}
	if err := im.sink.Append(record.Record{Conn: conn, Kind: record.Open, Data: record.Marshal(opening)}); err != nil {
		return err
	}
	// Inflating is the larger part of an import, so it gets a core of its own.
	inflated, err := readahead.NewReaderSize(inflation.NewBudget(size).Limit(packets), 4, 128<<10)
	if err != nil {
		return err
	}
	defer inflated.Close()
	err = im.copyPackets(&packetReader{r: bufio.NewReaderSize(inflated, 64<<10), left: freePackets + packetsPerByte*size})
	if end := readEnd(files, len(im.warnings) == 0); err == nil && (end.Time > im.now || end.Kind == record.Close) {
		end.Time = max(end.Time, im.now)
		err = im.sink.Append(end)
	}
	return err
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

// lose warns of traffic that is missing.
func (im *importer) lose(format string, args ...any) {
	im.warnings = append(im.warnings, record.Incomplete(im.sink, fmt.Sprintf(format, args...)))
}

func (im *importer) copyPackets(packets *packetReader) error {
	for count := 0; ; count++ {
		at, data, err := packets.next()
		if err != nil {
			switch {
			case errors.Is(err, io.ErrUnexpectedEOF):
				im.lose("the replay ends in mid-stream, after %s", prose.Count(count, "packet"))
			case errors.Is(err, errTooMany), errors.Is(err, inflation.ErrTooLarge):
				im.lose("the replay can't be read after %s: %v", prose.Count(count, "packet"), err)
			case !errors.Is(err, io.EOF):
				im.lose("the replay is damaged (%v); ticktap read %s", err, prose.Count(count, "packet"))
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
