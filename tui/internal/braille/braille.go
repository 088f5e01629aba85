// Package braille draws on a grid of terminal cells, each two dots wide and
// four high, so that dots are about square.
package braille

import (
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// The dots in a cell.
const (
	DotsWide = 2
	DotsHigh = 4
)

// Ink names a style. A cell has one: where marks meet, the greater ink wins.
type Ink uint8

// covered is the glyph of the cells that a text takes.
const covered = -1

type cell struct {
	glyph rune
	dots  uint8
	ink   Ink
}

// Canvas is a drawing. Marks outside it are dropped.
type Canvas struct {
	cols, rows int
	cells      []cell
	// texts are keyed by their first cell.
	texts map[*cell]string
}

// New returns an empty canvas, measured in cells.
func New(cols, rows int) *Canvas {
	return &Canvas{cols, rows, make([]cell, cols*rows), map[*cell]string{}}
}

func (c *Canvas) cell(x, y int) *cell {
	beforeStart := x < 0 || y < 0
	pastEnd := x >= c.cols*DotsWide || y >= c.rows*DotsHigh
	if beforeStart || pastEnd {
		return nil
	}
	return &c.cells[y/DotsHigh*c.cols+x/DotsWide]
}

// Dot sets one dot.
func (c *Canvas) Dot(x, y int, ink Ink) {
	if at := c.cell(x, y); at != nil {
		at.set(bits[y%DotsHigh][x%DotsWide], ink)
	}
}

// Square sets two by two dots. It keeps to the cell that holds a dot, so that it never hides a neighbouring mark.
func (c *Canvas) Square(x, y int, ink Ink) {
	if at := c.cell(x, y); at != nil {
		row := min(y%DotsHigh, DotsHigh-2)
		at.set(bits[row][0]|bits[row][1]|bits[row+1][0]|bits[row+1][1], ink)
	}
}

var bits = [DotsHigh][DotsWide]uint8{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}

func (c *cell) set(dots uint8, ink Ink) {
	if ink > c.ink {
		*c = cell{ink: ink}
	}
	if ink == c.ink {
		c.dots, c.glyph = c.dots|dots, 0
	}
}

// Glyph fills the cell that holds a dot with r, which must be one cell wide.
func (c *Canvas) Glyph(x, y int, r rune, ink Ink) {
	if at := c.cell(x, y); at != nil && ink >= at.ink {
		at.ink, at.glyph = ink, r
	}
}

// Lines returns the rows, with each run of one ink passed through paint.
func (c *Canvas) Lines(paint func(Ink, string) string) []string {
	lines := make([]string, c.rows)
	var run []rune
	for y := range lines {
		var line strings.Builder
		row := c.cells[y*c.cols : (y+1)*c.cols]
		for x, at := range row {
			if at.glyph == covered {
				run = append(run, []rune(c.texts[&row[x]])...)
			} else {
				run = append(run, at.rune())
			}
			if x+1 == len(row) || row[x+1].ink != at.ink {
				line.WriteString(paint(at.ink, string(run)))
				run = run[:0]
			}
		}
		lines[y] = line.String()
	}
	return lines
}

func (c cell) rune() rune {
	switch {
	case c.glyph != 0:
		return c.glyph
	case c.dots != 0:
		return 0x2800 + rune(c.dots)
	}
	return ' '
}

// Line sets every so many of the dots from one to another.
func (c *Canvas) Line(x0, y0, x1, y1, every int, ink Ink) {
	length := max(x1-x0, x0-x1, y1-y0, y0-y1, 1)
	// A line from far outside is drawn coarsely, so that it costs no more than one inside.
	every = max(every, length/(4*(c.cols*DotsWide+c.rows*DotsHigh)))
	for i := 0; i <= length; i += every {
		share := float64(i) / float64(length)
		c.Dot(x0+int(math.Round(float64(x1-x0)*share)), y0+int(math.Round(float64(y1-y0)*share)), ink)
	}
}

// Stroke is Line for many lines: it is several times faster, but draws nothing unless both ends are inside the canvas.
func (c *Canvas) Stroke(x0, y0, x1, y1, every int, ink Ink) {
	if c.cell(x0, y0) == nil || c.cell(x1, y1) == nil {
		return
	}
	const point, half = 32, 1 << 31 // positions are fixed-point numbers
	length := int64(max(x1-x0, x0-x1, y1-y0, y0-y1))
	x, y := int64(x0)<<point+half, int64(y0)<<point+half
	stepX, stepY := int64((x1-x0)*every)<<point/max(length, 1), int64((y1-y0)*every)<<point/max(length, 1)
	cells, cols := c.cells, uint(c.cols)
	for ; length >= 0; length -= int64(every) {
		dotX, dotY := uint(x>>point), uint(y>>point)
		cells[dotY/DotsHigh*cols+dotX/DotsWide].set(bits[dotY%DotsHigh][dotX%DotsWide], ink)
		x, y = x+stepX, y+stepY
	}
}

// Text writes from the cell that holds a dot, and reports whether it could: it covers
// only inks below over, and never runs off the edge. Nothing may be drawn over it afterwards.
func (c *Canvas) Text(x, y int, text string, over, ink Ink) bool {
	width := ansi.StringWidth(text)
	for i := range width {
		if at := c.cell(x+i*DotsWide, y); at == nil || at.ink >= over {
			return false
		}
	}
	for i := range width {
		*c.cell(x+i*DotsWide, y) = cell{glyph: covered, ink: ink}
	}
	if width > 0 {
		c.texts[c.cell(x, y)] = text
	}
	return true
}
