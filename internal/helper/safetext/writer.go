package safetext

import (
	"fmt"
	"io"
	"sync"
	"unicode/utf8"
)

// Writer passes on text that can only be read. Line feeds and tabs stay, and invalid UTF-8 becomes U+FFFD.
// Any other character that acts is written as \uXXXX, so a string in JSON or YAML keeps its value.
// It is safe for concurrent use.
type Writer struct {
	mu sync.Mutex
	w  io.Writer
	// begun is the start of a character whose end is still to come, as when a buffer is flushed in the middle of one.
	begun []byte
}

// NewWriter returns a writer to w. It needs no flushing, provided that the text ends with a whole character.
func NewWriter(w io.Writer) *Writer { return &Writer{w: w} }

// Write implements [io.Writer], with at most one write of its own.
func (w *Writer) Write(p []byte) (int, error) {
	if text := w.escape(p); len(text) > 0 {
		if _, err := w.w.Write(text); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

func (w *Writer) escape(text []byte) []byte {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.begun) > 0 {
		text, w.begun = append(w.begun, text...), nil
	}
	var out []byte
	copied := 0
	for i := 0; i < len(text); {
		if b := text[i]; b >= ' ' && b <= '~' || b == '\n' || b == '\t' {
			i++
			continue
		}
		if !utf8.FullRune(text[i:]) {
			text, w.begun = text[:i], append(w.begun, text[i:]...)
			break
		}
		r, size := utf8.DecodeRune(text[i:])
		if r == utf8.RuneError {
			out, copied = utf8.AppendRune(append(out, text[copied:i]...), r), i+size
		} else if acts(r) {
			out, copied = fmt.Appendf(append(out, text[copied:i]...), `\u%04x`, r), i+size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	return append(out, text[copied:]...)
}
