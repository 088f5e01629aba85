// Package safetext keeps text from a game from acting on the terminal.
//
// Every output leaves through a [Writer], and every line of the screen through [Styled], so
// nothing depends on a caller's care. [Line] is for layout: it keeps a name to one line of known width.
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

// acts reports whether r does something other than show: to a terminal, an editor, or a reader of XML.
func acts(r rune) bool {
	switch r {
	case '\u2028', '\u2029': // they break a line in editors
		return true
	case '\ufffe', '\uffff': // XML has no such characters, so an SVG with one doesn't open
		return true
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// Styled is [Line] for a line of the screen: it also lets through the sequences that set colour and weight.
func Styled(s string) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		if n := styleLength(s[i:]); n > 0 {
			i += n
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if !isPlain(r) && (r == utf8.RuneError || acts(r)) {
			out.WriteString(s[copied:i] + Line(s[i:i+size]))
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return s
	}
	return out.String() + s[copied:]
}

// isPlain spares ASCII, and the lines, arrows and braille that fill a screen, the Unicode tables.
func isPlain(r rune) bool { return r >= ' ' && r <= '~' || r >= '←' && r <= '⣿' }

// styleLength is the length of the style sequence that s starts with, or 0.
func styleLength(s string) int {
	rest, ok := strings.CutPrefix(s, "\x1b[")
	if !ok {
		return 0
	}
	if rest, ok = strings.CutPrefix(strings.TrimLeft(rest, "0123456789;:"), "m"); !ok {
		return 0
	}
	return len(s) - len(rest)
}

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
