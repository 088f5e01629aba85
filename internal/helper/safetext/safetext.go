// Package safetext keeps text from a game from acting on the terminal.
package safetext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s as one line of inert text. Line breaks and tabs become spaces;
// other controls, direction overrides and invalid UTF-8 become U+FFFD.
func Line(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~':
			return r
		case r == '\n' || r == '\r' || r == '\t' || r == '\u2028' || r == '\u2029':
			return ' '
		case acts(r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

func acts(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// JSON escapes the controls that JSON allows in a string but a terminal obeys.
// The text's value stays the same.
func JSON(text []byte) []byte {
	var out []byte
	copied := 0
	for i := 0; i < len(text); i++ {
		if text[i] < 0x7f {
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if acts(r) {
			out = fmt.Appendf(append(out, text[copied:i]...), `\u%04x`, r)
			copied = i + size
		}
		i += size - 1
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}
