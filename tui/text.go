package tui

import (
	"math"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ticktap/internal/helper/prose"
	"ticktap/internal/helper/safetext"
	"ticktap/model"
)

// unknown stands for a value that can't be recomputed.
const unknown = "?"

// inert makes outside text fit for the screen. Terminals disagree on the width
// of joined and modified emoji, so those are reduced to their parts.
func inert(s string) string {
	const longest = 2000 // more than a pane shows; a game's text can run to megabytes
	return strings.Map(func(r rune) rune {
		joinsEmoji := r == 0x200d || r == 0xfe0f || r == 0x20e3
		skinTone := r >= 0x1f3fb && r <= 0x1f3ff
		if joinsEmoji || skinTone {
			return -1
		}
		if r >= 0x1f1e6 && r <= 0x1f1ff { // half of a flag
			return 'A' + r - 0x1f1e6
		}
		return r
	}, safetext.Line(s[:min(len(s), longest)]))
}

// cells is the width of s. Most of a screen is ASCII, styles and our own glyphs, which need no Unicode tables.
func cells(s string) (n int) {
	styling := false
	for _, r := range s {
		switch {
		case styling && isStyleParameter(r):
		case styling && r == 'm', !styling && r == ansi.ESC:
			styling = !styling
		case !styling && isOneCell(r):
			n++
		default:
			return ansi.StringWidth(s)
		}
	}
	return n
}

func blank(n int) string { return strings.Repeat(" ", max(n, 0)) }

// cut shortens s to at most width cells.
func cut(s string, width int) string {
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(s, width, "…")
}

// fit returns s in exactly width cells.
func fit(s string, width int) string {
	n := cells(s)
	if n > width {
		s = cut(s, width)
		n = cells(s)
	}
	return s + blank(width-n)
}

func fitRight(s string, width int) string { return fit(blank(width-cells(s))+s, width) }

// spread puts left and right at the two ends of a line. The left gives way.
func spread(left, right string, width int) string {
	return fit(fit(left, width-cells(right)-1)+" "+right, width)
}

// joinFitting joins the leading parts that fit whole.
func joinFitting(parts []string, gap string, width int) string {
	var line string
	for i, part := range parts {
		if i > 0 {
			part = gap + part
		}
		if cells(line)+cells(part) > width {
			break
		}
		line += part
	}
	return line
}

// wrap breaks s into lines. A value that is meant to be pasted is broken only if it is wider than the pane.
func wrap(s string, width int) (lines []string) {
	for _, line := range prose.Wrap(s, width) {
		lines = append(lines, strings.Split(ansi.Hardwrap(line, max(width, 1), true), "\n")...)
	}
	return lines
}

// centre places lines in the middle of an area.
func centre(lines []string, width, height int) []string {
	out := make([]string, max(height-len(lines), 0)/2)
	for _, line := range lines {
		out = append(out, blank((width-cells(line))/2)+line)
	}
	return out
}

// remark fills a pane that has nothing else to show.
func (t *theme) remark(text string, width, height int) []string {
	lines := wrap(text, width-2)
	for i := range lines {
		lines[i] = t.dim.Render(lines[i])
	}
	return centre(lines, width, height)
}

// window returns the first of height rows to show out of total, moving from
// top no further than it takes to show cursor.
func window(top, cursor, height, total int) int {
	if cursor >= 0 {
		top = min(max(top, cursor-height+1), cursor)
	}
	return clamp(top, 0, total-height)
}

// clamp limits v to a range. If the range is empty, low wins.
func clamp(v, low, high int) int { return max(min(v, high), low) }

// number formats v in at most width cells, giving up decimals before digits.
func number(v float64, decimals, width int) string {
	if math.Abs(v) < math.Pow10(-decimals)/2 {
		v = 0 // not "-0.00"
	}
	for ; decimals >= 0; decimals-- {
		if s := strconv.FormatFloat(v, 'f', decimals, 64); len(s) <= width {
			return s
		}
	}
	return strconv.FormatFloat(v, 'e', 0, 64)
}

func measure(m model.Measure, decimals int, unit string) string {
	if !m.Known {
		return unknown
	}
	return number(m.Value, decimals, 8) + unit
}

// point formats p as three columns, each of the given width.
func point(p model.Point, decimals, width int) string {
	var s strings.Builder
	for _, v := range p.Vec {
		text := unknown
		if p.Known {
			text = number(v, decimals, width-1)
		}
		s.WriteString(fitRight(text, width))
	}
	return s.String()
}

func isStyleParameter(r rune) bool {
	digit := r >= '0' && r <= '9'
	return digit || r == '[' || r == ';'
}

// isOneCell knows the characters that most of a screen is made of.
func isOneCell(r rune) bool {
	plain := r >= ' ' && r <= '~' || r == '·'
	dots, shape := r >= '⠀' && r <= '⣿', r >= '─' && r <= '◯'
	return plain || dots || shape
}
