// Package inflation keeps a small compressed file from taking long to read.
package inflation

import (
	"fmt"
	"io"
	"io/fs"
)

// Recordings pack to about a tenth, and deflate can reach a thousandth. The
// allowance covers short ones of nearly empty worlds, which pack much better.
const (
	allowance = 256 << 20
	maxRatio  = 200
)

// ErrTooLarge ends content that outgrows its file.
var ErrTooLarge = fmt.Errorf("it unpacks to more than the limit of %d MiB plus %d times the file's size", allowance>>20, maxRatio)

// Limit returns a reader of content that fails with [ErrTooLarge] past the
// limit. packed gives the size of the file, or as much as has been read of it.
func Limit(content io.Reader, packed func() int64) io.Reader {
	return &limited{content: content, packed: packed}
}

// Exceeds reports whether content has outgrown its file.
func Exceeds(unpacked, packed int64) bool { return unpacked > allowance+maxRatio*packed }

type limited struct {
	content io.Reader
	packed  func() int64
	read    int64
}

func (l *limited) Read(p []byte) (int, error) {
	if Exceeds(l.read, l.packed()) {
		return 0, ErrTooLarge
	}
	n, err := l.content.Read(p)
	l.read += int64(n)
	return n, err
}

// Budget gives several readers one limit.
type Budget struct{ packed, read int64 }

// NewBudget returns the budget of a file of this size.
func NewBudget(packed int64) *Budget { return &Budget{packed: packed} }

// Limit returns a reader of content that fails with [ErrTooLarge] once the budget is spent.
func (b *Budget) Limit(content io.Reader) io.Reader { return spender{b, content} }

type spender struct {
	*Budget
	content io.Reader
}

func (s spender) Read(p []byte) (int, error) {
	if Exceeds(s.read, s.packed) {
		return 0, ErrTooLarge
	}
	n, err := s.content.Read(p)
	s.read += int64(n)
	return n, err
}

// LimitFS limits all the files of an archive together, however often each is opened.
func (b *Budget) LimitFS(files fs.FS) fs.FS { return limitedFS{b, files} }

type limitedFS struct {
	budget *Budget
	files  fs.FS
}

func (l limitedFS) Open(name string) (fs.File, error) {
	f, err := l.files.Open(name)
	if err != nil {
		return nil, err
	}
	return limitedFile{f, l.budget.Limit(f)}, nil
}

type limitedFile struct {
	fs.File
	content io.Reader
}

func (f limitedFile) Read(p []byte) (int, error) { return f.content.Read(p) }
