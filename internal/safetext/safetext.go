// Package safetext keeps text from a game from acting on the terminal.
package safetext

import (
	"strings"
	"unicode"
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
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
