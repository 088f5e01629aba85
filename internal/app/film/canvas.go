package film

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"ticktap/internal/app/pose"
)

// shades is how many strengths an ink has, which smooths lines and letters.
const shades = 4

// A pixel is unchanged, or paper, or else shades × its ink + its strength. So the greater ink wins, as [pose.Ink] asks.
const (
	unchanged = iota
	paper
)

var palette = func() color.Palette {
	dark := [3]int{18, 21, 25}
	inks := [...][3]int{
		pose.Ground: {50, 57, 67}, pose.Hidden: {70, 77, 88}, pose.Other: {152, 162, 175}, pose.Blend: {80, 150, 235},
		pose.Part: {104, 114, 128}, pose.Local: {76, 199, 154}, pose.Trail: {255, 224, 130}, pose.Note: {214, 140, 70},
		pose.Fault: {255, 92, 106}, pose.Selected: {235, 239, 244},
		pose.AxisX: {255, 150, 220}, pose.AxisY: {160, 230, 110}, pose.AxisZ: {120, 210, 255},
	}
	inks[0] = dark
	var p color.Palette
	for _, ink := range inks {
		for shade := 1; shade <= shades; shade++ {
			mix := func(i int) uint8 { return uint8(dark[i] + (ink[i]-dark[i])*shade/shades) }
			p = append(p, color.RGBA{mix(0), mix(1), mix(2), 255})
		}
	}
	p[unchanged] = color.RGBA{}
	return p
}()

// canvas draws on a part of a frame, whose top left is its own origin.
type canvas struct {
	image *image.Paletted
	area  image.Rectangle
}

// put covers a share of a pixel.
func (c canvas) put(x, y int, ink pose.Ink, share float64) {
	shade := min(int(share*shades+0.5), shades)
	if p := c.area.Min.Add(image.Pt(x, y)); shade > 0 && p.In(c.area) {
		pixel := &c.image.Pix[c.image.PixOffset(p.X, p.Y)]
		*pixel = max(*pixel, uint8(int(ink)*shades+shade-1))
	}
}

// Line implements [pose.Canvas].
func (c canvas) Line(from, to pose.Pixel, ink pose.Ink) {
	thickness := 1.1
	if ink == pose.Fault || ink == pose.Selected {
		thickness = 2.2
	}
	// It goes along its longer side, which is called X here.
	steep := math.Abs(to.Y-from.Y) > math.Abs(to.X-from.X)
	if steep {
		from, to = pose.Pixel{X: from.Y, Y: from.X}, pose.Pixel{X: to.Y, Y: to.X}
	}
	if from.X > to.X {
		from, to = to, from
	}
	slope := (to.Y - from.Y) / max(to.X-from.X, 1e-9)
	half := (thickness*math.Hypot(1, slope) + 1) / 2
	for x := int(from.X + 0.5); x <= int(to.X+0.5); x++ {
		middle := from.Y + slope*(float64(x)-from.X)
		for y := int(middle - half + 1); y <= int(middle+half); y++ {
			if share := half - math.Abs(float64(y)-middle); steep {
				c.put(y, x, ink, share)
			} else {
				c.put(x, y, ink, share)
			}
		}
	}
}

func (c canvas) dot(at pose.Pixel, radius float64, ink pose.Ink) {
	for y := int(at.Y - radius); y <= int(at.Y+radius+1); y++ {
		for x := int(at.X - radius); x <= int(at.X+radius+1); x++ {
			c.put(x, y, ink, radius+0.5-math.Hypot(float64(x)-at.X, float64(y)-at.Y))
		}
	}
}

// curve joins points that f gives for shares from 0 to 1.
func (c canvas) curve(ink pose.Ink, f func(share float64) pose.Pixel) {
	const pieces = 24
	for i := range pieces {
		c.Line(f(float64(i)/pieces), f(float64(i+1)/pieces), ink)
	}
}

// hop draws an arrow in an arch, which shows even where a trail goes back over itself.
func (c canvas) hop(from, to pose.Pixel, ink pose.Ink) {
	dx, dy := to.X-from.X, to.Y-from.Y
	length := math.Hypot(dx, dy)
	rise := math.Copysign(min(0.4, 50/length), dx) // always upwards
	arch := func(s float64) pose.Pixel {
		bulge := 4 * s * (1 - s) * rise
		return pose.Pixel{X: from.X + s*dx + bulge*dy, Y: from.Y + s*dy - bulge*dx}
	}
	c.curve(ink, arch)
	c.arrowHead(arch(0.95), to, min(arrowHead, length/2), ink)
}

// arrowHead is the usual length of one, in pixels.
const arrowHead = 11

func (c canvas) arrowHead(from, tip pose.Pixel, length float64, ink pose.Ink) {
	for _, side := range []float64{-0.45, 0.45} {
		sin, cos := math.Sincos(math.Atan2(from.Y-tip.Y, from.X-tip.X) + side)
		c.Line(tip, pose.Pixel{X: tip.X + length*cos, Y: tip.Y + length*sin}, ink)
	}
}

func (c canvas) fill(r image.Rectangle, ink pose.Ink, share float64) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			c.put(x, y, ink, share)
		}
	}
}

// The size of a letter, with the room around it.
const letterWidth, lineHeight = 8, 17

// text writes one line from its top left, and returns the x of its end.
func (c canvas) text(x, y int, face font.Face, ink pose.Ink, text string) int {
	for _, letter := range text {
		if r, mask, from, _, ok := face.Glyph(fixed.P(x, y+face.Metrics().Ascent.Round()), letter); ok {
			for i := range r.Dx() * r.Dy() {
				dx, dy := i%r.Dx(), i/r.Dx()
				_, _, _, alpha := mask.At(from.X+dx, from.Y+dy).RGBA()
				c.put(r.Min.X+dx, r.Min.Y+dy, ink, float64(alpha)/math.MaxUint16)
			}
		}
		x += letterWidth
	}
	return x
}
