package mcpr

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
)

// archive opens the entries of a ZIP file by name.
type archive map[string]func() (io.ReadCloser, error)

func wanted(name string) bool {
	return name == packetsName || name == metadataName || name == markersName
}

// openArchive finds a replay's entries, and reports whether the file's central
// directory was readable.
func openArchive(r io.ReaderAt, size int64) (files archive, whole bool) {
	// A reader comes back along with an error when a name is unsafe to unpack,
	// which is no matter here.
	z, _ := zip.NewReader(r, size)
	if z == nil {
		return salvage(r, size), false
	}
	files = archive{}
	for _, f := range z.File {
		if wanted(f.Name) {
			files[f.Name] = f.Open
		}
	}
	if files[packetsName] == nil {
		// A cut file can end with the directory of a resource pack inside it.
		if found := salvage(r, size); found[packetsName] != nil {
			return found, false
		}
	}
	return files, true
}

const (
	localMagic      = "PK\x03\x04"
	localHeaderSize = 30
	// hasDescriptor is the flag of an entry whose sizes follow its data.
	hasDescriptor = 1 << 3
	// maxDescriptor is the size of a ZIP64 data descriptor with its signature.
	maxDescriptor = 24
)

// salvage walks the header in front of each entry, for a file that lost the
// directory at its end.
func salvage(r io.ReaderAt, size int64) archive {
	files := archive{}
	for offset := int64(0); offset < size; {
		e, ok := readEntry(r, offset, size)
		if !ok {
			break
		}
		if wanted(e.name) {
			files[e.name] = e.open
		}
		offset = e.start + e.length()

		var after [maxDescriptor + len(localMagic)]byte
		n, _ := r.ReadAt(after[:], offset) // a short read ends the walk below
		skip := bytes.Index(after[:n], []byte(localMagic))
		if skip < 0 {
			break
		}
		offset += int64(skip)
	}
	return files
}

// entry is a member of the archive, as its local header describes it.
type entry struct {
	file   io.ReaderAt
	name   string
	method uint16
	start  int64
	// limit is the size of the stored data if sized, or else the rest of the file.
	limit int64
	sized bool
}

func readEntry(r io.ReaderAt, offset, size int64) (entry, bool) {
	rest := io.NewSectionReader(r, offset, size-offset)
	var h [localHeaderSize]byte
	if _, err := io.ReadFull(rest, h[:]); err != nil || string(h[:4]) != localMagic {
		return entry{}, false
	}
	le := binary.LittleEndian
	name := make([]byte, le.Uint16(h[26:]))
	if _, err := io.ReadFull(rest, name); err != nil {
		return entry{}, false
	}
	e := entry{file: r, name: string(name), method: le.Uint16(h[8:])}
	e.start = offset + localHeaderSize + int64(len(name)) + int64(le.Uint16(h[28:]))
	e.limit = max(size-e.start, 0)
	if stored := int64(le.Uint32(h[18:])); le.Uint16(h[6:])&hasDescriptor == 0 && stored <= e.limit {
		e.limit, e.sized = stored, true
	}
	return e, true
}

func (e entry) data() *io.SectionReader { return io.NewSectionReader(e.file, e.start, e.limit) }

func (e entry) open() (io.ReadCloser, error) {
	switch e.method {
	case zip.Store:
		return io.NopCloser(e.data()), nil
	case zip.Deflate:
		return flate.NewReader(bufio.NewReader(e.data())), nil
	}
	return nil, zip.ErrAlgorithm
}

// length returns the size of the stored data. Java writes it only after the
// data, so the end has to be found by inflating.
func (e entry) length() int64 {
	if e.sized || e.method != zip.Deflate {
		return e.limit
	}
	data := e.data()
	buffered := bufio.NewReader(data)
	if _, err := io.Copy(io.Discard, flate.NewReader(buffered)); err != nil {
		return e.limit
	}
	read, _ := data.Seek(0, io.SeekCurrent) // asking for the offset can't fail
	return read - int64(buffered.Buffered())
}
