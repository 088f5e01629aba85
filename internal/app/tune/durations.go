package tune

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/vanilla"
	"ticktap/replay"
)

// duration is one of the two durations of displays.
type duration struct {
	setting, subject string
	longest          int
	with             func(o replay.Options, ticks int) replay.Options
}

// longestBlend is a minute of ticks. Frames that come further apart than that are no animation.
const longestBlend = 1200

func durationsFor(starved []model.Finding) []duration {
	ids := map[string]bool{}
	for _, f := range starved {
		for id := range f.Affected() {
			ids[id] = true
		}
	}
	glide := func(o replay.Options, ticks int) replay.Options {
		o.TeleportDuration = ticks
		return o
	}
	// Other displays keep their blends, which may rightly be much longer.
	blend := func(o replay.Options, ticks int) replay.Options {
		own := cmp.Or(o.WhatIf, new(vanilla.WhatIf)).Changes
		change := vanilla.Change{Field: event.FieldDuration, Ticks: ticks, Picks: func(e *model.Entity) bool { return ids[e.ID] }}
		o.WhatIf = &vanilla.WhatIf{Changes: append(slices.Clone(own[:min(len(own), vanilla.MaxChanges-1)]), change)}
		return o
	}
	return []duration{
		{"teleport_duration", "every display that glides", event.MaxGlide, glide},
		{"interpolation_duration", "the displays that starve", longestBlend, blend},
	}
}

// values returns the durations to try: the usual ones, and the pace of each display that stops and goes.
func (d duration) values(starved []model.Finding) []int {
	all := []int{1, 2, 3, 4, 5, 6, 8, 10, 15, 20}
	for _, f := range starved {
		for _, n := range f.Numbers {
			if n.Name == "gap_ticks" {
				all = append(all, min(int(math.Ceil(n.Value)), d.longest))
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// sweepDurations adds a sweep for each duration of which some value starves less than c did.
func (j Job) sweepDurations(ctx context.Context, c *replay.Connection, result *Result) error {
	starved := slices.DeleteFunc(slices.Clone(c.Ledger.Findings()), func(f model.Finding) bool { return f.Rule != rule.Starved })
	if len(starved) == 0 {
		return nil
	}
	durations, asItIs := durationsFor(starved), float64(c.Ledger.Counters.Starved)
	for n, d := range durations {
		s := Sweep{Setting: d.setting, Subject: d.subject, Measures: [2]string{"ticks starved", "ms behind"}}
		least, values := math.Inf(1), d.values(starved)
		for i, ticks := range values {
			changed, err := j.play(d.with(j.Options, ticks))
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			count := float64(changed.Ledger.Counters.Starved)
			s.Rows, least = append(s.Rows, Row{fmt.Sprint(ticks), [2]float64{count, float64(ticks) * 50}}), min(least, count)
			j.Progress((float64(n) + float64(i+1)/float64(len(values))) / float64(len(durations)))
		}
		if least < asItIs {
			s.recommendFirst("the shortest that starves as little as any", "", func(r Row) bool { return r.Measures[0] == least })
			result.Sweeps = append(result.Sweeps, s)
		}
	}
	return nil
}
