package fit

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"ticktap/internal/app/tape"
	"ticktap/model/snapshot"
)

const (
	frame = time.Second / 60
	// betterBy is the share of the loss that a setting must leave to replace a plainer one, and otherBy the same for a preset. A smaller gain is noise.
	betterBy, otherBy = 0.97, 0.9
	// maxRounds bounds the passes over variants and dials, and maxMoves the steps of one dial.
	maxRounds, maxMoves = 3, 24
)

// dial is a number to search.
type dial struct {
	key, unit string
	// grid has rising values, of which the first and last are the limits. start is used until the grid is searched.
	grid  []float64
	start float64
	// decimals are those of the result.
	decimals int
}

func (d *dial) round(v float64) float64 {
	scale := math.Pow10(d.decimals)
	return math.Round(min(max(v, d.grid[0]), d.grid[len(d.grid)-1])*scale)/scale + 0 // never -0
}

// reach is half the grid's spacing at v.
func (d *dial) reach(v float64) float64 {
	i, _ := slices.BinarySearch(d.grid[1:len(d.grid)-1], v)
	return (d.grid[i+1] - d.grid[i]) / 2
}

// family is a preset with what there is to search in it. It names every setting that counts, so that none is inherited.
type family struct {
	preset string
	fixed  []string
	// variants are values of a setting that is no number. The first is the plainest.
	variants []string
	dials    []dial
}

// familiesFor lists the clients to try, the plainest first.
func familiesFor(t *tape.Tape, subjects []*subject) []family {
	times := []float64{0, 15, 35, 60, 90, 120, 160, 220, 300, 450, 700, 1000, 1500}
	delay, duration := dial{"delay", "ms", times, 100, 0}, dial{"duration", "ms", times, 100, 0}
	extrapolate := dial{"extrapolate", "ms", []float64{0, 40, 100, 200, 400, 1000}, 0, 0}
	clocks, ownClock := []string{"clock=arrival"}, "clock=min"
	if t.Stamped {
		clocks = []string{"clock=min", "clock=first", "clock=average", "clock=resync", "clock=arrival"}
	}
	if t.Vixen {
		ownClock = "clock=ping"
	}
	vixen := family{preset: "vixen", fixed: []string{"delay=auto", "extrapolate=4", ownClock}}
	bend := family{preset: "bend", fixed: []string{"lead=0ms"}, dials: []dial{duration, {"share", "", []float64{0.05, 0.2, 0.4, 0.6, 0.8, 1}, 0.8, 3}}}
	coasts := slices.ContainsFunc(subjects, func(s *subject) bool { return s.Coasts })
	if coasts {
		lead := dial{"lead", "ms", []float64{-500, -250, -120, -60, 0, 60, 120, 250, 500}, 0, 0}
		bend.fixed, bend.variants, bend.dials = nil, clocks, append([]dial{lead}, bend.dials...)
	}
	all := []family{
		{preset: "raw"}, vixen,
		{preset: "lerp", variants: frameRates(t), dials: []dial{{"share", "", []float64{0.005, 0.02, 0.05, 0.1, 0.17, 0.25, 0.35, 0.5, 0.7, 0.9}, 0.2, 3}}},
		{preset: "tween", dials: []dial{duration}},
		{preset: "geckos", variants: clocks, dials: []dial{delay, extrapolate}},
	}
	if speed := usualSpeed(subjects); speed > 0 {
		d := dial{key: "speed", start: speed, decimals: 2 - int(math.Floor(math.Log10(speed)))}
		for _, times := range []float64{0.25, 0.5, 0.8, 1, 1.25, 2, 4} {
			d.grid = append(d.grid, times*speed)
		}
		all = append(all, family{preset: "walk", dials: []dial{d}})
	}
	if t.Vixen {
		all = append(all, family{preset: "vixen", fixed: vixen.fixed[1:], dials: []dial{delay}})
	}
	if slices.ContainsFunc(subjects, func(s *subject) bool { return s.Body }) {
		vixen.variants = []string{"spring=critical", "spring=first-order"}
		vixen.dials = []dial{{"position_strength", "", []float64{0.5, 2, 5, 10, 20, 40, 100}, 10, 1}}
		all = append(all, vixen)
	}
	if coasts {
		// On a good link a buffer draws steady flight much as a bend does. A game that sends velocities is likely to use them.
		return slices.Insert(all, slices.IndexFunc(all, func(f family) bool { return f.preset == "geckos" }), bend)
	}
	return append(all, bend)
}

// frameRates are 60, and the rate of the frames that were seen if it is that of another screen.
func frameRates(t *tape.Tape) []string {
	const slowest, fastest = 25, 500 // outside these, the frames are only samples
	var gaps []float64
	for i := 1; i < len(t.Frames); i++ {
		gaps = append(gaps, (t.Frames[i] - t.Frames[i-1]).Seconds())
	}
	if fps := math.Round(1 / errorOf(gaps).Median); fps >= slowest && fps <= fastest {
		return slices.Compact([]string{"fps=60", "fps=" + strconv.Itoa(int(fps))})
	}
	return []string{"fps=60"}
}

// trial is one client of a family.
type trial struct {
	*family
	variant int
	values  []float64
	loss    float64
}

func (t trial) settings() []string {
	var all []string
	for i, d := range t.dials {
		all = append(all, d.key+"="+strconv.FormatFloat(t.values[i], 'f', -1, 64)+d.unit)
	}
	if len(t.variants) > 0 {
		all = append(all, t.variants[t.variant])
	}
	return append(all, t.fixed...)
}

func (t trial) with(i int, v float64) trial {
	t.values = slices.Clone(t.values)
	t.values[i] = t.dials[i].round(v)
	return t
}

// searcher finds the best client for some evidence. When its context ends, it returns at once with any client.
type searcher struct {
	ctx context.Context //nolint:containedctx // a searcher lasts for one call
	evidence
	losses map[string]float64
}

func newSearcher(ctx context.Context, e evidence) *searcher {
	return &searcher{ctx, e, map[string]float64{}}
}

// lossOf is the loss under a client that draws the local player like any other.
func (s *searcher) lossOf(preset string, settings []string, later time.Duration) float64 {
	choice, err := snapshot.Choose(preset, append([]string{"predict=no"}, settings...))
	if err != nil || s.ctx.Err() != nil { // a speed may be past what the setting takes
		return math.Inf(1)
	}
	return s.loss(choice, later)
}

func (s *searcher) try(t trial) trial {
	settings := t.settings()
	key, tried := t.preset+strings.Join(settings, " "), false
	if t.loss, tried = s.losses[key]; !tried {
		t.loss = s.lossOf(t.preset, settings, 0)
		s.losses[key] = t.loss
	}
	return t
}

// refine moves one dial downhill, in steps that shrink from a first one.
func (s *searcher) refine(best trial, i int, step float64) trial {
	finest := math.Pow10(-best.dials[i].decimals)
	for moves := 0; moves < maxMoves && step > finest/2; moves++ {
		next := s.try(best.with(i, best.values[i]+step))
		if next.loss >= best.loss {
			next = s.try(best.with(i, best.values[i]-step))
		}
		if next.loss < best.loss {
			best = next
		} else {
			step /= 2
		}
	}
	return best
}

// polish refines all dials. Only the first is moved for a small gain, so that the others keep plain values where they make no difference.
func (s *searcher) polish(best trial) trial {
	best = s.try(best)
	for _, size := range []float64{2, 0.25} {
		if next := s.descend(best, size); next.loss < best.loss*betterBy {
			best = next
		}
	}
	for i, d := range best.dials {
		if next := s.refine(best, i, d.reach(best.values[i])); i == 0 || next.loss < best.loss*betterBy {
			best = next
		}
	}
	return best
}

// vary returns the best of the variants, each with the first dial refined for it.
func (s *searcher) vary(start trial) trial {
	best := start
	for variant := range start.variants {
		next := start
		if next.variant = variant; variant == start.variant {
			continue
		}
		if next = s.refine(s.try(next), 0, next.dials[0].reach(next.values[0])); next.loss < best.loss*betterBy {
			best = next
		}
	}
	return best
}

func (s *searcher) search(f *family) trial {
	best := trial{family: f}
	for i := range f.dials {
		best.values = append(best.values, f.dials[i].round(f.dials[i].start))
	}
	best = s.try(best)
	for i, d := range f.dials {
		for _, v := range d.grid {
			if next := s.try(best.with(i, v)); next.loss < best.loss*betterBy {
				best = next
			}
		}
		if i == 0 {
			best = s.refine(best, 0, d.reach(best.values[0]))
		}
	}
	for round := range maxRounds {
		before := best.loss
		if best = s.polish(s.vary(best)); round > 0 && best.loss >= before*betterBy {
			break
		}
	}
	return best
}

// bestFor searches every family at once.
func bestFor(ctx context.Context, t *tape.Tape, subjects []*subject) trial {
	e, families := toFit(t, subjects), familiesFor(t, subjects)
	found := make([]trial, len(families))
	var searches sync.WaitGroup
	for i := range families {
		searches.Go(func() { found[i] = newSearcher(ctx, e).search(&families[i]) })
	}
	searches.Wait()
	best, floor := found[0], noise.Seconds()*usualSpeed(subjects)
	// A page draws an update up to a frame after the tap has seen it, which is no smoothing.
	for _, late := range []time.Duration{frame / 2, frame} {
		best.loss = min(best.loss, newSearcher(ctx, e).lossOf("raw", nil, -late))
	}
	for _, next := range found {
		if next.loss+floor < best.loss*otherBy {
			best = next
		}
	}
	return best
}
