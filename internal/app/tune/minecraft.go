package tune

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/follower"
	"ticktap/model/rule"
	"ticktap/replay"
)

// maxFollowers bounds the sweeps of followers. A server's followers are mostly alike.
const maxFollowers = 3

// glidesFor returns the durations to try: the usual ones, and the pace of each display that stops and goes.
func glidesFor(findings []model.Finding) []int {
	glides := []int{1, 2, 3, 4, 5, 6, 8, 10, 15, 20}
	for _, f := range findings {
		for _, n := range f.Numbers {
			if f.Rule == rule.Starved && n.Name == "gap_ticks" {
				glides = append(glides, min(int(math.Ceil(n.Value)), event.MaxGlide))
			}
		}
	}
	slices.Sort(glides)
	return slices.Compact(glides)
}

func (j Job) play(o replay.Options) (*replay.Connection, error) {
	s := replay.NewSession(j.Log, o)
	if err := s.PlayTo(j.Log.Horizon()); err != nil {
		return nil, err
	}
	return s.Connections()[0], nil
}

func (j Job) minecraft(ctx context.Context, result *Result) error {
	c, err := j.play(j.Options)
	if err != nil {
		return err
	}
	result.Client = "vanilla " + c.World.Status().Version
	followers := model.FollowersOf(c.World)
	for _, f := range followers[:min(len(followers), maxFollowers)] {
		result.Sweeps = append(result.Sweeps, followerSweeps(f)...)
	}
	if !slices.ContainsFunc(c.Ledger.Findings(), func(f model.Finding) bool { return f.Rule == rule.Starved }) {
		return nil
	}
	s := Sweep{Setting: "teleport_duration", Subject: "every display that glides", Measures: [2]string{"ticks starved", "ms behind"}}
	least, glides := math.Inf(1), glidesFor(c.Ledger.Findings())
	for i, ticks := range glides {
		o := j.Options
		o.TeleportDuration = ticks
		if c, err = j.play(o); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		starved := float64(c.Ledger.Counters.Starved)
		s.Rows, least = append(s.Rows, Row{fmt.Sprint(ticks), [2]float64{starved, float64(ticks) * 50}}), min(least, starved)
		j.Progress(float64(i+1) / float64(len(glides)))
	}
	// If it makes no difference, what starves isn't a gliding display.
	if s.Rows[0].Measures[0] > least {
		s.recommendFirst("the shortest that starves as little as any", "", func(r Row) bool { return r.Measures[0] == least })
		result.Sweeps = append(result.Sweeps, s)
	}
	return nil
}

func followerSweeps(f model.Follower) []Sweep {
	subject := strings.TrimSpace(fmt.Sprintf("%s %s %s", f.Type, f.Entity, f.Label))
	duration := Sweep{Setting: "teleport_duration", Subject: subject, Measures: [2]string{"blocks of lag", "blocks of judder"}}
	for ticks := range 5 {
		o := follower.Recompute(f.Walk, ticks, 0)
		duration.Rows = append(duration.Rows, Row{fmt.Sprint(ticks), [2]float64{math.Abs(o.LagBlocks), o.Judder}})
	}
	duration.recommendFirst("the shortest that is smooth", "", func(r Row) bool { return r.Value != "0" && r.Measures[1] <= duration.Rows[1].Measures[1] })

	lead := Sweep{Setting: "lead", Subject: subject, Measures: [2]string{"blocks of lag", "blocks of overshoot"}}
	least := math.Inf(1)
	stride := math.Ceil((f.PingTicks+2)/4) / 2
	for k := 0.0; k <= f.PingTicks+2; k += stride {
		o := follower.Recompute(f.Walk, 1, k)
		lead.Rows, least = append(lead.Rows, Row{label(k, ""), [2]float64{math.Abs(o.LagBlocks), o.Overshoot}}), min(least, math.Abs(o.LagBlocks))
	}
	lead.recommendFirst("the least lag at teleport_duration 1, sent to B + lead × (B − A)", "", func(r Row) bool { return r.Measures[0] == least })
	return []Sweep{duration, lead}
}
