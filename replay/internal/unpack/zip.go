package unpack

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"

	"ticktap/internal/helper/inflation"
)

// ErrPassword is the error of an encrypted entry.
var ErrPassword = errors.New("it needs a password")

// IsZIP reports whether a file that starts with head is a ZIP archive, which may be empty.
func IsZIP(head []byte) bool {
	return bytes.HasPrefix(head, []byte(localMagic)) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

// ZIP lists an archive, and reports whether its directory was readable. A cut file can end with the
// directory of another archive inside it, so one that lacks the first entry is not believed.
func ZIP(r io.ReaderAt, size int64) (files Folder, whole bool) {
	// A reader comes back along with an error when a name is unsafe to unpack,
	// which is no matter here.
	z, _ := zip.NewReader(r, size)
	if z == nil {
		return salvage(r, size), false
	}
	z.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor(zstd.WithDecoderMaxWindow(maxWindow)))
	files = Folder{}
	for _, f := range z.File {
		if f.Flags&isEncrypted != 0 {
			files.add(f.Name, func() (io.ReadCloser, error) { return nil, ErrPassword })
		} else if !strings.HasSuffix(f.Name, "/") {
			files.add(f.Name, f.Open)
		}
	}
	if !listsFirst(z, r, size) {
		if found := salvage(r, size); len(found) > 0 {
			return found, false
		}
	}
	return files, true
}

// listsFirst reports whether a directory has the entry that the file starts with.
func listsFirst(z *zip.Reader, r io.ReaderAt, size int64) bool {
	first, ok := readEntry(r, 0, size)
	return !ok || slices.ContainsFunc(z.File, func(f *zip.File) bool { return f.Name == first.name })
}

const (
	localMagic      = "PK\x03\x04"
	localHeaderSize = 30
	// hasDescriptor is the flag of an entry whose sizes follow its data.
	hasDescriptor = 1 << 3
	isEncrypted   = 1
	// maxDescriptor is the size of a ZIP64 data descriptor with its signature.
	maxDescriptor = 24
)

// salvage walks the header in front of each entry, for a file that lost the
// directory at its end.
func salvage(r io.ReaderAt, size int64) Folder {
	files := Folder{}
	for offset := int64(0); offset < size; {
		e, ok := readEntry(r, offset, size)
		if !ok {
			break
		}
		if !strings.HasSuffix(e.name, "/") {
			files.add(e.name, e.open)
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
	if _, err := io.Copy(io.Discard, inflation.NewBudget(e.limit).Limit(flate.NewReader(buffered))); err != nil {
		return e.limit
	}
	read, _ := data.Seek(0, io.SeekCurrent) // asking for the offset can't fail
	return read - int64(buffered.Buffered())
}
