// Package unpack takes a recording out of what people send it in: gzip, zstd,
// bzip2, ZIP, tar, a folder or a pipe. It never writes under a name from an archive.
package unpack

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"ticktap/internal/helper/hint"
)

// File is content that can be read at any offset.
type File struct {
	*os.File
	Size int64
	// temporary is true if the file must be removed when it is closed.
	temporary bool
}

// Close closes the file, and removes it if [Spool] made it.
func (f *File) Close() error {
	err := f.File.Close()
	if f.temporary {
		err = errors.Join(err, os.Remove(f.Name()))
	}
	return err
}

// headSize is enough to tell any format.
const headSize = 4096

// Head returns the first bytes of content.
func Head(content io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(content, headSize))
}

// Reader reads the file from its start.
func (f *File) Reader() io.Reader { return io.NewSectionReader(f, 0, f.Size) }

// Spool copies content to a temporary file that only the user can read.
// If reading fails part-way, the file holds what came before, and cut says why.
func Spool(content io.Reader) (f *File, cut, err error) {
	temp, err := os.CreateTemp("", "ticktap-")
	if err != nil {
		return nil, nil, noRoom(err)
	}
	// Without a name, the file goes however ticktap ends. Windows can't remove an open file.
	f = &File{File: temp, temporary: runtime.GOOS == "windows" || os.Remove(temp.Name()) != nil}
	source := &untilFailure{content: content}
	if f.Size, err = io.Copy(temp, source); err != nil {
		return nil, nil, noRoom(errors.Join(err, f.Close()))
	}
	return f, source.err, nil
}

func noRoom(err error) error {
	return hint.With(fmt.Errorf("can't unpack it to a temporary file: %w", err), "set TMPDIR to a folder with room, or unpack it yourself")
}

// untilFailure ends at the first error, and keeps it.
type untilFailure struct {
	content io.Reader
	err     error
}

func (u *untilFailure) Read(p []byte) (int, error) {
	n, err := u.content.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		u.err, err = err, io.EOF
	}
	return n, err
}

// maxWindow bounds the memory that a zstd file can ask for. It is what zstd's own tool allows.
const maxWindow = 128 << 20

// Compression is a way to make one file smaller.
type Compression struct {
	Name  string
	magic string
	open  func(io.Reader) (io.ReadCloser, error)
}

var compressions = []Compression{
	{"gzip", "\x1f\x8b", func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }},
	{"bzip2", "BZh", func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }},
	{"zstd", "\x28\xb5\x2f\xfd", func(r io.Reader) (io.ReadCloser, error) {
		z, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return z.IOReadCloser(), nil
	}},
}

// CompressionOf returns the compression of a file that starts with head, or nil.
func CompressionOf(head []byte) *Compression {
	for i, c := range compressions {
		if bytes.HasPrefix(head, []byte(c.magic)) {
			return &compressions[i]
		}
	}
	return nil
}

// Open returns the content of a compressed file.
func (c *Compression) Open(packed io.Reader) (io.ReadCloser, error) {
	return c.open(bufio.NewReader(packed))
}
