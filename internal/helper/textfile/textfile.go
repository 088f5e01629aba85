// Package textfile reads text as people and Windows save it.
package textfile

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// sniffLen is enough of a file's start to tell its encoding.
const sniffLen = 512

// NewReader returns r's text as valid UTF-8 whose lines end in "\n".
//
// It reads UTF-8 and UTF-16 of either byte order, with or without a byte-order
// mark, and lines that end in LF, CRLF or CR. A byte that isn't UTF-8 is taken
// as Windows-1252. Marks are dropped from the start of every line, where
// joining files leaves them.
func NewReader(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(sniffLen)
	r = buffered
	if err != nil { // Peek has used the error up
		r = io.MultiReader(bytes.NewReader(head), failing{err})
	}
	return NewStream(r, head)
}

// NewStream is [NewReader] for text that is still being written. It doesn't wait for more than head, with which r starts.
func NewStream(r io.Reader, head []byte) io.Reader {
	if wide := wideEncoding(head); wide != nil {
		r = transform.NewReader(r, wide.NewDecoder())
	}
	return transform.NewReader(r, &cleaner{})
}

// Clean is [NewReader] for text in memory, which may be just a file's start.
func Clean(text []byte) []byte {
	clean, _ := io.ReadAll(NewReader(bytes.NewReader(text))) // neither memory nor any content makes it fail
	return clean
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// wideEncoding returns nil unless head is UTF-16. With no mark, that shows in
// the zero byte of each ASCII character.
func wideEncoding(head []byte) encoding.Encoding {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	many := len(head) / 8
	switch {
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(head, []byte("\xff\xfe")), zeros[1] > max(many, zeros[0]):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case zeros[0] > many:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// cleaner mends line ends, marks and stray bytes.
type cleaner struct{ afterCR, midLine bool }

func (c *cleaner) Reset() { *c = cleaner{} }

func (c *cleaner) Transform(dst, src []byte, atEOF bool) (wrote, read int, err error) {
	for read < len(src) {
		if n := plain(src[read:min(len(src), read+len(dst)-wrote)]); n > 0 {
			copy(dst[wrote:], src[read:read+n])
			wrote, read = wrote+n, read+n
			*c = cleaner{midLine: true}
			continue
		}
		if len(dst)-wrote < utf8.UTFMax {
			return wrote, read, transform.ErrShortDst
		}
		if !atEOF && !utf8.FullRune(src[read:]) {
			return wrote, read, transform.ErrShortSrc
		}
		r, size := utf8.DecodeRune(src[read:])
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(src[read])
		}
		read += size
		switch {
		case r == '\n' && c.afterCR, r == '\ufeff' && !c.midLine:
			c.afterCR = false
		case r == '\n', r == '\r':
			wrote += utf8.EncodeRune(dst[wrote:], '\n')
			*c = cleaner{afterCR: r == '\r'}
		default:
			wrote += utf8.EncodeRune(dst[wrote:], r)
			*c = cleaner{midLine: true}
		}
	}
	return wrote, read, nil
}

// plain counts the leading bytes that need no thought.
func plain(text []byte) int {
	for i, b := range text {
		if b <= '\r' || b >= utf8.RuneSelf {
			return i
		}
	}
	return len(text)
}
