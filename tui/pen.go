package tui

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// A pen styles text within one line. It is a style's escape sequence, worked out
// once: Lip Gloss does that for every run of text, which took a sixth of a frame.
type pen struct{ start string }

func penOf(s lipgloss.Style) pen {
	start, _, _ := strings.Cut(s.Render("x"), "x")
	return pen{start}
}

func (p pen) bold() pen { return pen{p.start + "\x1b[1m"} }

// Render returns text in the pen's style.
func (p pen) Render(text string) string {
	if p.start == "" || text == "" {
		return text
	}
	return p.start + text + ansi.ResetStyle
}
