// Package braille draws on a grid of terminal cells, each two dots wide and
// four high, so that dots are about square.
package braille

import "strings"

// The dots in a cell.
const (
	DotsWide = 2
	DotsHigh = 4
)

// Ink names a style. A cell has one: where marks meet, the greater ink wins.
type Ink uint8

type cell struct {
	glyph rune
	dots  uint8
	ink   Ink
}

// Canvas is a drawing. Marks outside it are dropped.
type Canvas struct {
	cols, rows int
	cells      []cell
}

// New returns an empty canvas, measured in cells.
func New(cols, rows int) *Canvas {
	return &Canvas{cols, rows, make([]cell, cols*rows)}
}

func (c *Canvas) cell(x, y int) *cell {
	if x < 0 || y < 0 || x >= c.cols*DotsWide || y >= c.rows*DotsHigh {
		return nil
	}
	return &c.cells[y/DotsHigh*c.cols+x/DotsWide]
}

// Dot sets one dot.
func (c *Canvas) Dot(x, y int, ink Ink) {
	at := c.cell(x, y)
	if at == nil {
		return
	}
	bits := [DotsHigh][DotsWide]uint8{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}
	at.dots |= bits[y%DotsHigh][x%DotsWide]
	if ink >= at.ink {
		at.ink, at.glyph = ink, 0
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
			run = append(run, at.rune())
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
