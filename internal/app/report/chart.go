package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"ticktap/model"
)

// The plotting area of a chart, within the view box in report.html.
const left, right, top, bottom = 58.0, 468.0, 16.0, 146.0

// maxMarks bounds the findings, and the corrections, marked on one chart. More would hide the data.
const maxMarks = 40

// chart is one SVG plot, in the units of its view box.
type chart struct {
	Title, Note string
	// Plane is true for a path, where the drawn line would hide the wire's: that is shown as dots.
	Plane       bool
	X, Y        []tick
	Lines       []line
	Findings    []findingMark
	Corrections []correctionMark

	x, y extent
}

type tick struct {
	At    float64
	Label string
}

// line is an SVG path, styled by its name.
type line struct{ Name, Path string }

type findingMark struct {
	Finding
	X, Width float64
	// Labelled is false where the number would run into another.
	Labelled bool
}

type correctionMark struct {
	X, Y  float64
	Title string
}

// Charts returns the plots that have something to show.
func (t *trace) Charts() []*chart {
	axes, depth := t.axes(), "Buffer depth, ticks"
	if t.predicts {
		depth = "Replay depth, inputs"
	}
	return slices.DeleteFunc([]*chart{
		t.pathChart(axes[0], axes[1]), t.positionChart(axes[0]),
		t.bucketChart("Prediction error, "+t.unit, "error", t.errors[:]),
		t.bucketChart(depth, "depth", t.depths[:]),
	}, func(c *chart) bool { return c == nil })
}

// pathChart draws the close-up on the plane with the most motion, both axes to one scale.
func (t *trace) pathChart(across, up axis) *chart {
	// Along one axis, the positions would hide each other.
	if up.size() <= across.size()/100 {
		return nil
	}
	if across.name() == "y" {
		across, up = up, across
	}
	scale := 1.15 * max(across.size()/(right-left), up.size()/(bottom-top))
	c := &chart{
		Title: fmt.Sprintf("Path, %s against %s", up.name(), across.name()), Note: "close-up", Plane: true,
		x: across.widened(scale * (right - left)), y: up.widened(scale * (bottom - top)),
	}
	c.X, c.Y = ticks(c.x, 6, c.px, ""), ticks(c.y, 5, c.py, "")
	c.addCloseUp(t, func(_ time.Duration, p model.Point) (x, y float64) { return p.Vec[across.index], p.Vec[up.index] })
	return c
}

func (t *trace) positionChart(a axis) *chart {
	if !a.known {
		return nil
	}
	from, until := t.window()
	c := timeChart(fmt.Sprintf("Position, %s in %s", a.name(), t.unit), "close-up", from, until, a.widened(max(1.15*a.size(), 0.1)))
	c.addCloseUp(t, func(at time.Duration, p model.Point) (x, y float64) { return at.Seconds(), p.Vec[a.index] })
	c.addFindings(t.findings)
	return c
}

// bucketChart draws the band between the least and the most of each bucket, so that no spike is averaged away.
func (t *trace) bucketChart(title, name string, all []extent) *chart {
	y := overall(all)
	if !y.known {
		return nil
	}
	y.add(0)
	y.high += max(0.1*y.size(), 0.01)
	c := timeChart(title, "whole connection", t.from, t.until, y)
	// A short connection has fewer samples than buckets. A bucket without one is no gap.
	bridged := int(frame*buckets/max(t.until-t.from, 1)) + 1
	var band pen
	var run []int
	flush := func() {
		x := func(i int) float64 { return left + (float64(i)+0.5)*(right-left)/buckets }
		for _, i := range run {
			band.to(x(i), c.py(all[i].high))
		}
		for _, i := range slices.Backward(run) {
			band.to(x(i), c.py(all[i].low))
		}
		band.lift()
		run = nil
	}
	for i, b := range all {
		if b.known {
			run = append(run, i)
		} else if len(run) > 0 && i-run[len(run)-1] >= bridged {
			flush()
		}
	}
	flush()
	c.Lines = []line{{name, band.String()}}
	c.addFindings(t.findings)
	return c
}

func timeChart(title, note string, from, until time.Duration, y extent) *chart {
	c := &chart{Title: title, Note: note, x: extent{from.Seconds(), until.Seconds(), true}, y: y}
	c.X, c.Y = ticks(c.x, 7, c.px, " s"), ticks(y, 5, c.py, "")
	return c
}

func (c *chart) px(x float64) float64 { return tenths(left + c.x.share(x)*(right-left)) }
func (c *chart) py(y float64) float64 { return tenths(bottom - c.y.share(y)*(bottom-top)) }

func tenths(v float64) float64 { return math.Round(v*10) / 10 }

// widened returns the range of the given size with the same middle.
func (e extent) widened(size float64) extent {
	middle := (e.low + e.high) / 2
	return extent{middle - size/2, middle + size/2, true}
}

// addCloseUp draws the positions and the corrections, which project places on the chart's axes.
func (c *chart) addCloseUp(t *trace, project func(time.Duration, model.Point) (x, y float64)) {
	for _, s := range t.series() {
		var path pen
		for i, p := range t.closeUp {
			if at := s.of(p); at.Known {
				marksUpdates := c.Plane && s.name == "wire"
				if marksUpdates && i > 0 && at != s.of(t.closeUp[i-1]) {
					path.lift()
				}
				x, y := project(p.at, at)
				path.to(c.px(x), c.py(y))
			} else {
				path.lift()
			}
		}
		path.lift()
		c.Lines = append(c.Lines, line{s.name, path.String()})
	}
	from, until := t.window()
	for _, k := range t.corrections {
		at := time.Duration(k.At)
		inView := at >= from && at <= until
		if inView && k.To.Known && len(c.Corrections) < maxMarks {
			x, y := project(at, k.To)
			c.Corrections = append(c.Corrections, correctionMark{c.px(x), c.py(y), fmt.Sprintf("corrected by %s at %s", distance(k.Distance), k.At)})
		}
	}
}

func (c *chart) addFindings(findings []Finding) {
	const labelWidth = 14
	for _, f := range findings {
		at, until := time.Duration(f.At).Seconds(), time.Duration(f.Until).Seconds()
		if until < c.x.low || at > c.x.high || len(c.Findings) == maxMarks {
			continue
		}
		x := c.px(at)
		crowded := slices.ContainsFunc(c.Findings, func(m findingMark) bool { return m.Labelled && math.Abs(m.X-x) < labelWidth })
		c.Findings = append(c.Findings, findingMark{f, x, tenths(c.px(until) - x), !crowded})
	}
}

// ticks returns up to about n round values in the range.
func ticks(e extent, n int, place func(float64) float64, unit string) []tick {
	if e.size() <= 0 {
		return nil
	}
	rough := e.size() / float64(n)
	step := math.Pow10(int(math.Floor(math.Log10(rough))))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	decimals := min(max(-int(math.Floor(math.Log10(step)+1e-9)), 0), 6)
	var out []tick
	for i := range n + 1 {
		if v := (math.Ceil(e.low/step) + float64(i)) * step; v <= e.high {
			out = append(out, tick{place(v), figure(model.Number(v), decimals, unit)})
		}
	}
	return out
}

// pen writes an SVG path. It leaves out repeated points, and those inside a level line.
type pen struct {
	strings.Builder
	stroke [][2]float64
}

func (p *pen) to(x, y float64) {
	at, n := [2]float64{tenths(x), y}, len(p.stroke)
	switch {
	case n > 0 && p.stroke[n-1] == at:
	case n > 1 && p.stroke[n-1][1] == y && p.stroke[n-2][1] == y && (p.stroke[n-1][0] > p.stroke[n-2][0]) == (at[0] > p.stroke[n-1][0]):
		p.stroke[n-1] = at
	default:
		p.stroke = append(p.stroke, at)
	}
}

// lift ends a stroke. A lone point becomes a dot.
func (p *pen) lift() {
	command := "M"
	for _, at := range p.stroke {
		p.WriteString(command + strconv.FormatFloat(at[0], 'f', -1, 64) + " " + strconv.FormatFloat(at[1], 'f', -1, 64))
		command = "L"
	}
	if len(p.stroke) == 1 {
		p.WriteString("h0")
	}
	p.stroke = p.stroke[:0]
}
