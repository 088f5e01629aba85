package film

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/image/font/inconsolata"

	"ticktap/internal/app/pose"
	"ticktap/internal/helper/prose"
	"ticktap/internal/helper/timecode"
	"ticktap/model"
	"ticktap/model/event"
)

// From the top, a frame has the title, the stage, the key to its colours, and a plot with the clock.
const (
	width, height = 640, 420
	pad           = 10
	columns       = (width - 2*pad) / letterWidth
	stageTop      = pad + 3*lineHeight + 4
	stageHeight   = keyTop - stageTop - 4
	keyTop        = plotTop - lineHeight - 6
	plotTop       = height - pad - plotHeight
	plotHeight    = 2 * lineHeight
	plotLeft      = pad + 6*letterWidth
	plotWidth     = width - plotLeft - pad - 14*letterWidth
)

const (
	// slowest is how long a frame is shown at least: 3 times as long as a screen would. A GIF counts in hundredths of a second.
	slowest, gifTick = 50 * time.Millisecond, 10 * time.Millisecond
	// flash is how long, in the recording, the start of a fault is pointed out.
	flash = 300 * time.Millisecond
)

var regular, bold = inconsolata.Regular8x16, inconsolata.Bold8x16

// picture draws the frames of a take.
type picture struct {
	*take
	shot
	path []model.Point
	// turns is true if the path is that of a corner.
	turns bool
	sent  []event.Vec
	// delay is how long each frame is shown.
	delay time.Duration
	// still has what all frames share.
	still *image.Paletted
}

func blank() *image.Paletted {
	return &image.Paletted{Pix: bytes.Repeat([]byte{paper}, width*height), Stride: width, Rect: image.Rect(0, 0, width, height), Palette: palette}
}

func newPicture(t *take) *picture {
	p := &picture{take: t, delay: max(slowest, (2 * t.step()).Round(gifTick)), still: blank()}
	p.path, p.turns = t.trail()
	p.shot = newShot(t, p.path)
	if p.sent = p.sentTurn(); p.sent != nil {
		p.shot = newShot(t, p.path, p.sent...)
	}
	c := canvas{p.still, p.still.Rect}
	p.drawTitle(c)
	p.drawKey(c)
	p.drawPlot(c)
	return p
}

func (p *picture) drawTitle(c canvas) {
	f := p.finding
	if f == nil {
		c.text(pad, pad, bold, pose.Selected, timecode.Format(p.from)+" to "+timecode.Format(p.to))
		return
	}
	title := f.Rule.Name
	if f.Symptom != "" {
		title += ": " + string(f.Symptom)
	}
	x := c.text(pad, pad, bold, pose.Fault, title) + letterWidth
	if f.Count > 1 && len(f.Numbers) > 0 { // the film shows the first sighting, which may be a smaller one
		x = c.text(x, pad, regular, pose.Other, " at worst:")
	}
	for _, n := range f.Numbers {
		text := fmt.Sprintf(" %s %s ", strings.ReplaceAll(n.Name, "_", " "), rounded(n.Value))
		if x+len(text)*letterWidth > width {
			break
		}
		x = c.text(x, pad, regular, pose.Other, text)
	}
	lines := prose.Wrap(f.Game.Only(f.Rule.Sees), columns)
	for i, line := range lines[:min(len(lines), 2)] {
		c.text(pad, pad+(i+1)*lineHeight+2, regular, pose.Selected, line)
	}
}

func rounded(v float64) string { return strconv.FormatFloat(math.Round(v*100)/100, 'g', 6, 64) }

// inkSet is a canvas that only notes which inks are used.
type inkSet map[pose.Ink]bool

// Line implements [pose.Canvas].
func (s inkSet) Line(_, _ pose.Pixel, ink pose.Ink) { s[ink] = true }

// drawKey names the colours that the film has.
func (p *picture) drawKey(c canvas) {
	used := inkSet{pose.Trail: true, p.subjectInk(): true, pose.Selected: p.sent != nil || !p.blamed()}
	for i := range p.frames {
		p.drawScene(used, i)
	}
	white := "selected"
	if p.sent != nil {
		white = "the turn that was sent"
	} else if p.subject != p.entity {
		white = "moves most"
	}
	x := pad
	for _, key := range []struct {
		ink  pose.Ink
		name string
	}{
		{pose.Fault, "at fault"}, {pose.Selected, white}, {pose.Trail, "trail"}, {pose.Blend, cmp.Or(p.reference, "blends between")},
		{pose.Note, "affected"}, {pose.Local, "player"},
	} {
		if used[key.ink] {
			c.fill(image.Rect(x, keyTop+5, x+letterWidth, keyTop+5+letterWidth), key.ink, 1)
			x = c.text(x+letterWidth+5, keyTop, regular, pose.Other, key.name) + 2*letterWidth
		}
	}
}

// column is where a frame begins in the plot.
func (p *picture) column(frame int) int { return plotLeft + frame*plotWidth/len(p.frames) }

// plotted returns a figure for each frame, and the one that fills the plot. In speeds, a freeze is a hole and a jump is a spike.
func (p *picture) plotted() (name string, values []float64, top float64) {
	// A jump would flatten all else, so speeds end at this many times the usual one.
	const headroom = 3
	// What is less than this is rounding.
	least := p.orbit.Distance * 1e-6
	var sorted []float64
	for i := range p.frames {
		v := stride(p.path, i).Len()
		if p.reference != "" {
			v = p.excess(&p.frames[i])
		}
		if v > least && !math.IsInf(v, 0) {
			sorted = append(sorted, v)
		} else {
			v = 0
		}
		values = append(values, v)
	}
	slices.Sort(sorted)
	if top = 1; len(sorted) > 0 {
		top = min(sorted[len(sorted)-1], headroom*sorted[len(sorted)/2])
	}
	if p.reference != "" {
		return "gap", values, max(p.orbit.Distance/100, slices.Max(values)) // a gap too small to see stays low
	}
	return "speed", values, top
}

func (p *picture) drawPlot(c canvas) {
	name, values, top := p.plotted()
	c.text(pad, plotTop+lineHeight/2, regular, pose.Other, name)
	c.fill(image.Rect(plotLeft, plotTop, plotLeft+plotWidth, plotTop+plotHeight), pose.Ground, 0.5)
	for i, v := range values {
		if v > 0 {
			bar := int(math.Ceil(min(v/top, 1) * (plotHeight - 2)))
			c.fill(image.Rect(p.column(i), plotTop+plotHeight-bar, p.column(i+1), plotTop+plotHeight), pose.Trail, 0.5)
		}
		if p.finding != nil && p.frames[i].at == p.finding.EntityAt() {
			c.fill(image.Rect(p.column(i), plotTop-4, p.column(i)+2, plotTop+plotHeight), pose.Fault, 1)
		}
	}
	c.text(plotLeft+plotWidth+pad, plotTop+lineHeight, regular, pose.Other, fmt.Sprintf("%.2gx slower", float64(p.delay)/float64(p.step())))
}

// draw replaces all of dst by a frame.
func (p *picture) draw(dst *image.Paletted, i int) {
	copy(dst.Pix, p.still.Pix)
	whole, stage := canvas{dst, dst.Rect}, canvas{dst, image.Rect(0, stageTop, width, stageTop+stageHeight)}
	at, orbit := p.frames[i].at, p.orbitAt(i)
	orbit.DrawGround(stage, p.floor, width, stageHeight)
	p.drawScene(stage, i)
	p.drawTrail(stage, i)
	p.drawMarks(stage, i)
	p.drawSent(stage, i)
	whole.fill(image.Rect(p.column(i), plotTop, p.column(i)+2, plotTop+plotHeight), pose.Selected, 1)
	whole.text(plotLeft+plotWidth+pad, plotTop, bold, pose.Selected, timecode.Format(at))
	if f := p.finding; f != nil && at >= f.EntityAt() && at < f.EntityAt()+flash {
		const now = "the fault is seen"
		stage.text(width-pad-len(now)*letterWidth, 0, bold, pose.Fault, now)
	}
}
