// Package inflation keeps a small compressed file from taking long to read.
package inflation

import (
	"fmt"
	"io"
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

type limited struct {
	content io.Reader
	packed  func() int64
	read    int64
}

func (l *limited) Read(p []byte) (int, error) {
	if l.read > allowance+maxRatio*l.packed() {
		return 0, ErrTooLarge
	}
	n, err := l.content.Read(p)
	l.read += int64(n)
	return n, err
}
