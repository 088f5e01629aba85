package tui

import (
	"cmp"
	"slices"

	"ticktap/internal/app/debugger"
	"ticktap/model"
	"ticktap/tui/internal/braille"
)

const (
	// leastChange is the least that a value must change to get a plot, in its own unit.
	leastChange = 0.01
	// leastPlot is the rows that a plot needs to show a shape and its range.
	leastPlot = 4
)

// A channel is what one plot shows. change is the range of its curves, or −Inf if they are unknown.
type channel struct {
	name   string
	curves []curve
	change float64
}

func (tr trace) channel(name string, curves ...curve) channel {
	low, high := tr.extent(curves...)
	return channel{name, curves, high - low}
}

// along returns the curve of one axis of a point.
func along(axis int, ink braille.Ink, of func(*debugger.Sample) model.Point) curve {
	return curve{ink: ink, of: func(s *debugger.Sample) model.Measure {
		return model.Measure{Value: of(s).Vec[axis], Known: of(s).Known}
	}}
}

// channelsOf returns what can be plotted of an entity, by kind. The kind that matters most for such an entity
// comes first, and within a kind the channel that changes most.
func channelsOf(e *model.Entity, tr trace) [][]channel {
	ink := inkDrawn
	if e.Display != nil {
		ink = inkSelected
	}
	var places, turns, scales []channel
	for axis, name := range []string{"x", "y", "z"} {
		curves := []curve{
			along(axis, inkPredicted, func(s *debugger.Sample) model.Point { return s.Predicted }),
			along(axis, inkDrawn, func(s *debugger.Sample) model.Point { return s.Drawn }),
			along(axis, inkSelected, func(s *debugger.Sample) model.Point { return s.Model }),
		}
		// A rider's own position is an offset, or stale.
		if wire := along(axis, inkWire, func(s *debugger.Sample) model.Point { return s.Wire }); e.Parent == "" {
			wire.mark = '+'
			curves = append(curves, wire)
		}
		seen := along(axis, inkSeen, func(s *debugger.Sample) model.Point { return s.Seen })
		seen.mark, seen.scattered = seenMark, true
		curves = append(curves, seen)
		place := tr.channel(name, curves...)
		// A model that only stands beside its entity doesn't move.
		place.change = max(tr.channel("", curves[1]).change, tr.channel("", curves[2]).change, tr.channel("", slices.Delete(slices.Clone(curves), 2, 3)...).change)
		places = append(places, place)
		turns = append(turns, tr.channel("turn "+name+"°", along(axis, ink, func(s *debugger.Sample) model.Point { return s.Turn })))
		scales = append(scales, tr.channel("scale "+name, along(axis, ink, func(s *debugger.Sample) model.Point { return s.Scale })))
	}
	if !slices.ContainsFunc(tr.samples, func(s *debugger.Sample) bool { return s != nil && !isEven(s.Scale) }) {
		scales, scales[0].name = scales[:1], "scale"
	}
	looks := []channel{
		tr.channel("yaw°", curve{of: func(s *debugger.Sample) model.Measure { return s.Yaw }, ink: inkDrawn}),
		tr.channel("pitch°", curve{of: func(s *debugger.Sample) model.Measure { return s.Pitch }, ink: inkDrawn}),
	}
	kinds := [][]channel{places, looks}
	if e.Display != nil {
		kinds = [][]channel{turns, scales, places, looks}
	} else if e.Rot != nil {
		kinds = [][]channel{places, turns}
	}
	for _, kind := range kinds {
		slices.SortStableFunc(kind, func(a, b channel) int { return cmp.Compare(b.change, a.change) })
	}
	return kinds
}

func isEven(scale model.Point) bool {
	return scale.Vec[0] == scale.Vec[1] && scale.Vec[1] == scale.Vec[2]
}

// changing returns the channels that change, as many as fit: first one of each kind, and on a tall screen the rest.
func changing(kinds [][]channel, rows int, tall bool) (shown []channel) {
	most, depth := max(rows/leastPlot, 1), 1
	if tall {
		depth = 3
	}
	taken := make([]int, len(kinds))
	for n := range depth {
		for i, kind := range kinds {
			if most > 0 && n < len(kind) && kind[n].change > leastChange {
				taken[i]++
				most--
			}
		}
	}
	for i, kind := range kinds {
		// In the order of their names, plots don't swap places while time runs.
		shown = append(shown, slices.SortedFunc(slices.Values(kind[:taken[i]]), func(a, b channel) int { return cmp.Compare(a.name, b.name) })...)
	}
	if len(shown) == 0 {
		return kinds[0][:1]
	}
	return shown
}

// gaugesOf returns the small plots. Error and depth are about positions, which many displays are never sent.
func gaugesOf(e *model.Entity, tr trace) []channel {
	all := []channel{
		tr.channel("speed", curve{of: func(s *debugger.Sample) model.Measure { return s.Speed }, ink: inkWire}),
		tr.channel("error", curve{of: func(s *debugger.Sample) model.Measure { return s.Error }, ink: inkPredicted}),
		tr.channel("depth", curve{of: func(s *debugger.Sample) model.Measure { return s.Depth }, ink: inkDrawn}),
	}
	if e.Display != nil {
		all[0].curves[0].ink = inkSelected
	}
	if isAnchored(e) {
		return all[:1]
	}
	return all
}

// isAnchored is true for a display that is not sent positions. Its transform is what matters.
func isAnchored(e *model.Entity) bool { return e.Display != nil && (e.Parent != "" || e.Roamed == 0) }

// modelSpeed says how fast the selected display's model moves, or is empty if it doesn't.
func (s *scene) modelSpeed() string {
	moments, _ := s.history()
	if now := moments[len(moments)-1].Of(s.selected); now != nil && now.Speed.Value >= leastChange {
		return "moves " + measure(now.Speed, 2, " blocks/s")
	}
	return ""
}
