package tune

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"ticktap/internal/app/tape"
	"ticktap/model/event"
	"ticktap/model/snapshot"
)

const (
	// frame is how often the drawn position is read.
	frame = time.Second / 60
	// easedEntities is how many of a type are drawn, and easedFor for how long at most.
	easedEntities, easedFor = 5, 10 * time.Minute
	// easedTypes bounds the sweeps.
	easedTypes = 5
	// hindsight is how much later the server's position is read, so that it has arrived even after a stall.
	hindsight = 2 * time.Second
	// unevenLeft is the share of the unevenness that a setting could remove, and that the recommended value may leave.
	unevenLeft = 0.1
)

// easingDial is a setting of a client with no buffer.
type easingDial struct {
	key, unit string
	values    []float64
}

var (
	durationDial = easingDial{"duration", "ms", []float64{0, 25, 50, 75, 100, 125, 150, 200, 300, 500}}
	easingDials  = map[string][]easingDial{
		"lerp":  {{"share", "", []float64{0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.75, 1}}},
		"tween": {durationDial},
		"bend":  {durationDial, {"share", "", []float64{0.2, 0.4, 0.6, 0.8, 1}}, {"lead", "ms", []float64{-100, -50, 0, 50, 100, 200}}},
	}
)

// sweepEasing adds the sweeps of each client with no buffer: the one for all types, and those of single ones.
func (j Job) sweepEasing(ctx context.Context, presets []snapshot.TypePreset, result *Result) error {
	if !slices.ContainsFunc(presets, func(p snapshot.TypePreset) bool { return easingDials[p.Preset] != nil }) {
		return nil
	}
	tapes, err := tape.Read(ctx, j.Log, j.Options, func(float64) {})
	if err != nil || len(tapes) == 0 {
		return err
	}
	t, movers := tapes[0], map[string][]*tape.Entity{}
	for _, e := range t.Entities {
		kind := ""
		if slices.ContainsFunc(presets, func(p snapshot.TypePreset) bool { return p.Type == e.Type }) {
			kind = e.Type
		}
		if e.Moves > 1 && !e.Body {
			movers[kind] = append(movers[kind], e)
		}
	}
	presets = slices.DeleteFunc(presets, func(p snapshot.TypePreset) bool { return easingDials[p.Preset] == nil || movers[p.Type] == nil })
	for _, p := range presets[:min(len(presets), easedTypes)] {
		entities := movers[p.Type]
		slices.SortStableFunc(entities, func(a, b *tape.Entity) int { return b.Moves - a.Moves })
		c, err := newCourse(t, entities[:min(len(entities), easedEntities)])
		for _, d := range easingDials[p.Preset] {
			if err = cmp.Or(err, c.sweep(j.Options.Client, p.Type, d, result), ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

// course is a few entities, and where the server had them in each frame.
type course struct {
	part     *tape.Part
	entities []*tape.Entity
	from, to time.Duration
	server   snapshot.Choice
}

func newCourse(t *tape.Tape, entities []*tape.Entity) (*course, error) {
	c := &course{part: t.Part(entities), entities: entities, from: t.To}
	for _, e := range entities {
		c.from, c.to = min(c.from, max(t.From, e.First)), max(c.to, e.Last)
	}
	c.to = min(c.to, c.from+easedFor)
	var err error
	c.server, err = snapshot.Choose("geckos", []string{"clock=min", "extrapolate=0", "capacity=1024", "delay=" + hindsight.String()})
	return c, err
}

// measure returns the change of velocity between frames in per cent of the speed, and the mean distance from the server's position.
func (c *course) measure(client snapshot.Choice) (measures [2]float64, moved bool) {
	type last struct {
		pos, step event.Vec
		frames    int
	}
	drawn, server, lasts := c.part.Play(client), c.part.Play(c.server), make([]last, len(c.entities))
	server.KeepRemoved = true
	var changes, steps, distances, compared float64
	for at := c.from; at <= c.to; at += frame {
		for i, e := range c.entities {
			pos, known := drawn.Drawn(e.ID, at)
			if alive := at >= e.First && at <= e.Last; !known || !alive {
				lasts[i].frames = 0
				continue
			}
			step := pos.Sub(lasts[i].pos)
			if lasts[i].frames > 1 {
				changes, steps = changes+step.Sub(lasts[i].step).Len(), steps+step.Len()
			}
			lasts[i] = last{pos, step, lasts[i].frames + 1}
			if truth, known := server.Drawn(e.ID, at+hindsight); known {
				distances, compared = distances+pos.Sub(truth).Len(), compared+1
			}
		}
	}
	if steps == 0 {
		return measures, false
	}
	return [2]float64{100 * changes / steps, distances / max(1, compared)}, true
}

// sweep adds one to result, unless the client draws none of the entities, as when it predicts the only one.
func (c *course) sweep(client snapshot.Choice, kind string, d easingDial, result *Result) error {
	s := Sweep{Setting: d.key, Subject: kind, Measures: [2]string{"% of uneven speed", "mean distance from the server"}}
	least, most := math.Inf(1), 0.0
	for _, value := range d.values {
		choice, err := client.With("", []string{snapshot.ForType(kind, d.key+"="+label(value, d.unit))})
		if err != nil {
			return err
		}
		measures, moved := c.measure(choice)
		if !moved {
			return nil
		}
		s.Rows, least, most = append(s.Rows, Row{label(value, d.unit), measures}), min(least, measures[0]), max(most, measures[0])
	}
	smooth := slices.DeleteFunc(slices.Clone(s.Rows), func(r Row) bool { return r.Measures[0] > max(least+unevenLeft*(most-least), least+1) })
	s.Recommended = slices.MinFunc(smooth, func(a, b Row) int { return cmp.Compare(a.Measures[1], b.Measures[1]) }).Value
	s.Why = "the closest to the server that removes nine tenths of the unevenness that any can"
	result.Sweeps = append(result.Sweeps, s)
	return nil
}
