package tui

import (
	"math"

	"ticktap/internal/app/pose"
	"ticktap/model/event"
	"ticktap/tui/internal/braille"
)

// gaps says which lines are dotted, so that they are faint without colour too: one dot in so many is set.
var gaps = [pose.AxisZ + 1]int{pose.Hidden: 3, pose.Blend: 2, pose.Trail: 2}

// dottedASCII has the character for each of those lines.
var dottedASCII = [len(gaps)]rune{pose.Hidden: '.', pose.Blend: ':', pose.Trail: '*'}

// sheet is a [pose.Canvas] of terminal cells.
type sheet struct {
	*braille.Canvas
	// width and height are in square pixels, as wide as a dot. A dot is dotHeight of them high.
	width, height int
	dotHeight     float64
	ascii         bool
	// tips are where the selected entity's axes end.
	tips [3]*pose.Pixel
}

func newSheet(t *theme, columns, rows int, cellShape float64) *sheet {
	s := &sheet{Canvas: braille.New(columns, rows), dotHeight: cellShape * braille.DotsWide / braille.DotsHigh, ascii: t.ascii}
	s.width, s.height = columns*braille.DotsWide, int(float64(rows*braille.DotsHigh)*s.dotHeight)
	return s
}

func (s *sheet) dot(p pose.Pixel) (x, y int) { return int(p.X + 0.5), int((p.Y + 0.5) / s.dotHeight) }

// pixel returns the top left of a cell.
func (s *sheet) pixel(column, row int) pose.Pixel {
	return pose.Pixel{X: float64(column * braille.DotsWide), Y: float64(row*braille.DotsHigh) * s.dotHeight}
}

// Line implements [pose.Canvas].
func (s *sheet) Line(from, to pose.Pixel, ink pose.Ink) {
	if ink >= pose.AxisX {
		tip := to
		s.tips[ink-pose.AxisX] = &tip
	}
	x0, y0 := s.dot(from)
	x1, y1 := s.dot(to)
	if s.ascii {
		s.strokes(x0, y0, x1, y1, ink)
	} else {
		s.Stroke(x0, y0, x1, y1, max(gaps[ink], 1), braille.Ink(ink))
	}
}

// strokes draws a line with one character for each cell, picked by its slope.
func (s *sheet) strokes(x0, y0, x1, y1 int, ink pose.Ink) {
	across, down := float64(x1-x0), float64(y1-y0)
	steps, slope := int(math.Ceil(max(math.Abs(across)/braille.DotsWide, math.Abs(down)/braille.DotsHigh, 1))), down/across
	for i := 0; i <= steps; i += max(gaps[ink]-1, 1) {
		x, y := x0+(x1-x0)*i/steps, y0+(y1-y0)*i/steps
		glyph := '|'
		switch steep := math.Abs(slope); {
		case gaps[ink] > 0:
			glyph = dottedASCII[ink]
		case steep < 0.1:
			glyph = '-'
		case steep < 1: // by its height in the cell
			glyph = rune("'--_"[y%braille.DotsHigh])
		case steep < 4 && slope > 0:
			glyph = '\\'
		case steep < 4:
			glyph = '/'
		}
		s.Glyph(x, y, glyph, braille.Ink(ink))
	}
	if gaps[ink] == 0 && ink < pose.AxisX {
		s.Glyph(x0, y0, '+', braille.Ink(ink))
		s.Glyph(x1, y1, '+', braille.Ink(ink))
	}
}

// ground marks round coordinates at the height y, so that motion shows while the camera follows. It returns their spacing.
func (s *sheet) ground(o *pose.Orbit, y float64) float64 {
	const marks = 4 // to each side of the target
	spacing, camera := math.Exp2(math.Round(math.Log2(o.Distance/6))), o.Camera()
	x, z := math.Round(o.Target[0]/spacing), math.Round(o.Target[2]/spacing)
	for i := -marks; i <= marks; i++ {
		for j := -marks; j <= marks; j++ {
			if at, shows := camera.Locate(event.Vec{(x + float64(i)) * spacing, y, (z + float64(j)) * spacing}, s.width, s.height); shows {
				dotX, dotY := s.dot(at)
				s.Dot(dotX, dotY, braille.Ink(pose.Ground))
			}
		}
	}
	return spacing
}

// nameAxes puts a letter at the end of each axis.
func (s *sheet) nameAxes() {
	for axis, tip := range s.tips {
		if tip != nil {
			x, y := s.dot(*tip)
			s.Glyph(x, y, rune("xyz"[axis]), braille.Ink(pose.AxisZ)+1+braille.Ink(axis))
		}
	}
}

// name writes above, beside or below an outline, where it covers only inks below over.
func (s *sheet) name(text string, around pose.Outline, over, ink pose.Ink) bool {
	left, top := s.dot(around.Low)
	right, bottom := s.dot(around.High)
	length, middle := cells(text)*braille.DotsWide, (top+bottom)/2
	centred := clamp((left+right-length)/2, 0, s.width-length)
	for _, at := range [][2]int{
		{centred, top - braille.DotsHigh}, {right + 2*braille.DotsWide, middle},
		{left - length - braille.DotsWide, middle}, {centred, bottom + braille.DotsHigh}, {centred, top},
	} {
		if s.Text(at[0], at[1], text, braille.Ink(over), braille.Ink(ink)) {
			return true
		}
	}
	return false
}
