package tui

import (
	"math"
	"strings"
	"time"

	"ticktap/internal/app/debugger"
	"ticktap/model"
	"ticktap/tui/internal/braille"
)

// axisWidth is the room for a plot's numbers.
const axisWidth = 9

// A curve is one value of an entity over time.
type curve struct {
	of  func(*debugger.Sample) model.Measure
	ink braille.Ink
	// mark is drawn at each arrival in place of a line, if it is set.
	mark rune
	// scattered is true if it has a value only now and then, and each of them gets the mark.
	scattered bool
}

// A trace is one entity's samples, placed in a span of time.
type trace struct {
	moments    []debugger.Moment
	samples    []*debugger.Sample
	from, span time.Duration
}

func (s *scene) trace(id string) trace {
	moments, span := s.history()
	tr := trace{moments, make([]*debugger.Sample, len(moments)), s.now - span, span}
	for i := range moments {
		tr.samples[i] = moments[i].Of(id)
	}
	return tr
}

// arrived reports whether a position came between sample i and the one before.
func (tr trace) arrived(i int) bool {
	if i <= 0 || tr.samples[i] == nil {
		return false
	}
	return tr.samples[i-1] == nil || tr.samples[i-1].Updates != tr.samples[i].Updates
}

// transformed is arrived for a display's transform.
func (tr trace) transformed(i int) bool {
	both := i > 0 && tr.samples[i] != nil && tr.samples[i-1] != nil
	return both && tr.samples[i-1].Transformed != tr.samples[i].Transformed
}

func (tr trace) column(i, columns int) int {
	return share(tr.moments[i].At-tr.from, tr.span, columns-1)
}

// extent returns the least and greatest value of the curves. They are crossed if there is none.
func (tr trace) extent(curves ...curve) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, c := range curves {
		for _, s := range tr.samples {
			if s != nil && c.of(s).Known {
				low, high = min(low, c.of(s).Value), max(high, c.of(s).Value)
			}
		}
	}
	return low, high
}

func (t *theme) paint(ink braille.Ink, run string) string {
	styles := [...]*pen{
		inkGrid: &t.faint, inkTrail: &t.faint, inkOwnTrail: &t.trail, inkTie: &t.dim, inkPredicted: &t.predicted, inkWire: &t.wire, inkSeen: &t.plain,
		inkDrawn: &t.drawn, inkFault: &t.bad, inkCorrection: &t.bad, inkSelected: &t.accent,
	}
	if ink == 0 {
		return run
	}
	return styles[ink].Render(run)
}

// plot draws curves against time, with a name and the range on the left. fromZero puts 0 in the range.
func (t *theme) plot(tr trace, name string, width, height int, fromZero bool, curves ...curve) []string {
	low, high := tr.extent(curves...)
	if low > high {
		return block([]string{t.bold.Render(fit(" "+name, axisWidth)) + t.dim.Render(" unknown")}, width, height)
	}
	if fromZero {
		low, high = min(low, 0), max(high, 0.01)
	} else if high-low < 0.01 {
		low, high = low-0.5, high+0.5
	}
	columns := max(width-axisWidth-1, 1)
	canvas, bottom := braille.New(columns, height), height*braille.DotsHigh-1
	for _, c := range curves {
		lastX, lastY, joined := 0, 0, false
		for i, s := range tr.samples {
			if s == nil || !c.of(s).Known {
				joined = false
				continue
			}
			x, y := tr.column(i, columns*braille.DotsWide), bottom-int(math.Round((c.of(s).Value/2-low/2)/(high/2-low/2)*float64(bottom)))
			switch {
			case c.scattered || c.mark != 0 && tr.arrived(i):
				canvas.Glyph(x, y, c.mark, c.ink)
			case c.mark == 0 && joined:
				canvas.Line(lastX, lastY, x, y, 1, c.ink)
			}
			lastX, lastY, joined = x, y, true
		}
	}
	labels := make([]string, height)
	labels[height-1], labels[0] = t.dim.Render(fitRight(number(low, 2, axisWidth-1), axisWidth)), t.dim.Render(fitRight(number(high, 2, axisWidth-1), axisWidth))
	if labels[height/2] = t.bold.Render(" " + name); height < 3 {
		labels[0], labels[height-1] = "", ""
		labels[0] = t.bold.Render(" " + name)
		if height == 2 {
			labels[1] = t.dim.Render(fitRight("to "+number(high, 2, axisWidth-4), axisWidth))
		}
	}
	lines := canvas.Lines(t.paint)
	for i := range lines {
		lines[i] = fit(labels[i], axisWidth) + t.faint.Render("┊") + lines[i]
	}
	return lines
}

// arrivals is a strip under the plots: a tick for each position that came, a taller one for each transform,
// and a bar where the entity starved or was unresolved.
func (t *theme) arrivals(tr trace, width int) string {
	columns := max(width-axisWidth-1, 1)
	canvas := braille.New(columns, 1)
	for i, s := range tr.samples {
		x := tr.column(i, columns*braille.DotsWide)
		switch {
		case s != nil && (s.State == model.Starved || s.State == model.Unresolved):
			canvas.Glyph(x, 0, '▒', inkFault)
		case tr.transformed(i):
			canvas.Line(x, 0, x, 3, 1, inkSelected)
		case tr.arrived(i):
			canvas.Line(x, 1, x, 2, 1, inkWire)
		}
	}
	return t.bold.Render(fit(" arrivals", axisWidth)) + t.faint.Render("┊") + strings.Join(canvas.Lines(t.paint), "")
}
