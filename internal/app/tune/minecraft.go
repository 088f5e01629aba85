package tune

import (
	"context"
	"fmt"
	"math"
	"strings"

	"ticktap/model"
	"ticktap/model/follower"
	"ticktap/replay"
)

// maxFollowers bounds the sweeps of followers. A server's followers are mostly alike.
const maxFollowers = 3

func (j Job) play(o replay.Options) (*replay.Connection, error) {
	s := replay.NewSession(j.Log, o)
	if err := s.PlayTo(j.Log.Horizon()); err != nil {
		return nil, err
	}
	return s.Connections()[0], nil
}

func (j Job) minecraft(ctx context.Context, c *replay.Connection, result *Result) error {
	result.Client = "vanilla " + c.World.Status().Version
	if whatIf := c.World.Status().Assumes; whatIf != "" {
		result.Client += " (" + whatIf + ")"
	}
	followers := model.FollowersOf(c.World)
	for _, f := range followers[:min(len(followers), maxFollowers)] {
		result.Sweeps = append(result.Sweeps, followerSweeps(f)...)
	}
	return j.sweepDurations(ctx, c, result)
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
