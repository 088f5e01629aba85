// Package replay opens recordings and plays them through the decoders and
// models. Files and live taps take the same path.
package replay

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ticktap/decode/minecraft"
	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/helper/hint"
	"ticktap/recordings"
	"ticktap/replay/har"
	"ticktap/replay/jsonl"
	"ticktap/replay/mcpr"
	"ticktap/replay/pcap"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// Recording is an opened file. The caller closes its Log.
type Recording struct {
	Log *ttap.Log
	// Warnings say what is missing from a cut or damaged file.
	Warnings []string
	// Incomplete is the first of the warnings which means that traffic is missing, or empty.
	Incomplete string

	// job is nil unless an import is under way.
	job *job
}

// importer turns a foreign file into records.
type importer func(r io.ReaderAt, size int64, sink record.Sink) (warnings []string, err error)

func streaming(read func(io.Reader, record.Sink) ([]string, error)) importer {
	return func(r io.ReaderAt, size int64, sink record.Sink) ([]string, error) {
		return read(bufio.NewReaderSize(io.NewSectionReader(r, 0, size), 64<<10), sink)
	}
}

// importerFor recognises a file by its first bytes. beside is its folder.
func importerFor(head []byte, beside fs.FS, as *protocol.Version) importer {
	starts := func(magics ...string) bool {
		return slices.ContainsFunc(magics, func(m string) bool { return bytes.HasPrefix(head, []byte(m)) })
	}
	switch {
	case starts("PK\x03\x04", "PK\x05\x06"):
		return importZIP
	case starts("\x0a\x0d\x0d\x0a", "\xd4\xc3\xb2\xa1", "\xa1\xb2\xc3\xd4", "\x4d\x3c\xb2\xa1", "\xa1\xb2\x3c\x4d"):
		return captureImporter(as)
	case jsonl.Recognise(head):
		return streaming(jsonl.Import)
	case har.Recognise(head):
		return streaming(func(r io.Reader, sink record.Sink) ([]string, error) { return har.Import(r, beside, sink) })
	}
	return nil
}

func captureImporter(as *protocol.Version) importer {
	if as == nil {
		return streaming(pcap.Import)
	}
	return pcap.Assumption{Protocol: as.Number, NewDecoder: func(o record.Opening) pcap.Decoder { return minecraft.New(o) }}.Import
}

func importZIP(r io.ReaderAt, size int64, sink record.Sink) ([]string, error) {
	if archive := har.Archive(r, size); archive != nil {
		return har.ImportArchive(archive, sink)
	}
	return mcpr.Import(r, size, sink)
}

const formats = "ticktap opens its own .ttap recordings, ReplayMod .mcpr files, pcap and pcapng captures, HAR files, and WebSocket messages as JSON lines"

// Open opens a recording of any known format, which it tells by content.
// A path such as "sample:village" names a built-in sample.
func Open(path string) (*Recording, error) { return OpenAs(path, nil) }

// OpenAs is like [Open]. Unless as is nil, it also finds the connections of that
// version which were under way when a packet capture began.
func OpenAs(path string, as *protocol.Version) (*Recording, error) {
	rec, err := Begin(path, as)
	if err != nil {
		return nil, err
	}
	if err := rec.Wait(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), rec.Log.Close())
	}
	return rec, nil
}

// Begin is like [OpenAs], but may return while a Minecraft import goes on, so that
// [Recording.Play] can follow it. Call [Recording.Wait] before any other use.
func Begin(path string, as *protocol.Version) (*Recording, error) {
	rec, err := open(path, as)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == path {
		err = hint.With(pathErr.Err, "give the path of a recording that you may read; "+formats)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rec, nil
}

func open(path string, as *protocol.Version) (*Recording, error) {
	if name, ok := strings.CutPrefix(path, recordings.Prefix); ok {
		data, err := recordings.Read(name)
		if err != nil {
			return nil, err
		}
		log, warnings, err := ttap.Open(ttap.Bytes(data), int64(len(data)))
		return &Recording{Log: log, Warnings: warnings}, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	rec, err := read(f, as)
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return rec, nil
}

// read takes over f when it succeeds.
func read(f *os.File, as *protocol.Version) (*Recording, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	head := make([]byte, 4096)
	n, err := f.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	head = head[:n]
	if ttap.Recognise(head) {
		log, warnings, err := ttap.Open(f, info.Size())
		if err != nil {
			return nil, err
		}
		more, err := restoreOpenings(log, as)
		return &Recording{Log: log, Warnings: append(warnings, more...), Incomplete: log.Cut()}, err
	}
	convert := importerFor(head, os.DirFS(filepath.Dir(f.Name())), as)
	switch {
	case n == 0:
		return nil, hint.With(errors.New("the file is empty"), formats)
	case convert == nil:
		return nil, hint.With(errors.New("not a recording in any format that ticktap knows"), formats)
	}
	return startImport(convert, f, info.Size())
}

// Game is the kind of game that the recording holds, or empty if it has no connection.
func (r *Recording) Game() record.Game {
	var rec record.Record
	for cursor := r.Log.Cursor(ttap.Position{}); rec.Kind != record.Open; {
		if more, _ := cursor.Next(&rec, ttap.MaxTime); !more { // playing it will tell of an error
			return ""
		}
	}
	o, _ := record.Unmarshal[record.Opening](rec.Data)
	return o.Game
}
