package tui

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"ticktap/internal/app/debugger"
	"ticktap/model"
)

// trendPane shows one counter, and how it has grown over the last seconds.
type trendPane struct {
	theme *theme
	scene *scene
	// titles go from the longest to the shortest.
	titles []string
	// counter is its name in the ledger, or empty for the prediction error.
	counter string
	of      func(*model.Counters) int
}

// trendPanes returns those whose counters belong to the game in view.
func trendPanes(t *theme, s *scene) (panes []region) {
	trend := func(counter string, of func(*model.Counters) int, titles ...string) {
		if counter == "" || s.conn == nil || s.conn.Ledger.Applies(counter) {
			panes = append(panes, rest(&trendPane{t, s, titles, counter, of}))
		}
	}
	trend("corrections", func(c *model.Counters) int { return c.Corrections }, "Corrections")
	trend("starved_moving", func(c *model.Counters) int { return c.StarvedMoving }, "Starved in motion", "Starved")
	trend("unresolved", func(c *model.Counters) int { return c.Unresolved }, "Unresolved parents", "Unresolved")
	trend("ghosts", func(c *model.Counters) int { return c.Ghosts }, "Ghosting risks", "Ghosts")
	trend("hard_snaps", func(c *model.Counters) int { return c.HardSnaps }, "Hard snaps", "Snaps")
	trend("", nil, "Prediction error", "Error")
	return panes
}

func (*trendPane) keys() keyGroup { return keyGroup{} }

func (p *trendPane) view(width, _ int) panel {
	t, s := p.theme, p.scene
	out := panel{title: p.titles[len(p.titles)-1]}
	if cells(p.titles[0]) <= width-2 {
		out.title = p.titles[0]
	}
	if p.counter != "" && !s.conn.Ledger.Knows(p.counter) {
		out.lines = []string{t.dim.Render(joinFitting([]string{" " + unknown + " unknown", "here"}, " ", width))}
		return out
	}
	moments, span := s.history()
	text, style := "", t.bold
	if p.counter == "" {
		text = measure(s.worstError, 2, "")
	} else if n := p.of(&s.conn.Ledger.Counters); n > 0 {
		text, style = strconv.Itoa(n), t.bad.bold()
	}
	text = " " + fit(cmp.Or(text, "0"), max(len(text), 3)) + " "
	out.lines = []string{style.Render(text) + t.sparkline(p.series(moments, s.now-span, span, width-len(text)-1), p.counter != "")}
	return out
}

// series has the counter's growth, or the largest error that arrived, in each of n equal spans.
func (p *trendPane) series(moments []debugger.Moment, from, span time.Duration, n int) []float64 {
	values := make([]float64, max(n, 0))
	for i := 1; i < len(moments) && n > 0; i++ {
		before, m := &moments[i-1], &moments[i]
		v := &values[share(m.At-from, span+1, n)]
		if p.counter != "" {
			*v += float64(p.of(&m.Counters) - p.of(&before.Counters))
			continue
		}
		for j := range min(len(m.Samples), len(before.Samples)) {
			if a, b := &before.Samples[j], &m.Samples[j]; a.ID == b.ID && a.Updates != b.Updates {
				*v = max(*v, b.Error.Value)
			}
		}
	}
	return values
}

// sparkline scales values to their largest. Only zero has the lowest bar.
func (t *theme) sparkline(values []float64, faults bool) string {
	bars, most, style := []rune("▁▂▃▄▅▆▇█"), 0.01, t.predicted
	for _, v := range values {
		most = max(most, v)
	}
	if faults {
		style = t.bad
	}
	var line strings.Builder
	for start := 0; start < len(values); {
		zero, end := values[start] < most/100, start
		var run []rune
		for ; end < len(values) && (values[end] < most/100) == zero; end++ {
			run = append(run, bars[int(math.Ceil(values[end]/most*7-0.07))])
		}
		if start = end; zero {
			line.WriteString(t.faint.Render(string(run)))
		} else {
			line.WriteString(style.Render(string(run)))
		}
	}
	return line.String()
}
