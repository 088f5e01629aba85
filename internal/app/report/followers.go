package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ticktap/internal/helper/prose"
	"ticktap/model"
)

// shownFollowers bounds the tables in text: a server gives every player the same follower.
const shownFollowers = 3

// Follower is an entity that the server moves after a player.
type Follower struct {
	// At is when it was recognised.
	At Millis `json:"at_ms"`
	model.Follower
}

func newFollowers(all []model.Follower) []Follower {
	out := make([]Follower, len(all))
	for i, f := range all {
		out[i] = Follower{Millis(f.At), f}
	}
	return out
}

// followers writes those that are furthest off, each with its walk under the alternatives.
func (p *page) followers(all []Follower) {
	all = slices.Clone(all)
	slices.SortStableFunc(all, func(a, b Follower) int { return cmp.Compare(math.Abs(b.LagBlocks), math.Abs(a.LagBlocks)) })
	for _, f := range all[:min(len(all), shownFollowers)] {
		p.gap()
		p.line("  follower: ", f.Summary())
		p.table("lrrrr", f.Table())
	}
	if more := len(all) - shownFollowers; more > 0 {
		p.line("  ", fmt.Sprintf("and %d more, none further off; --format json lists them", more))
	}
}

// Table has a heading, the walk as recorded, and a row for each alternative.
func (f Follower) Table() [][]string {
	blocks := func(v float64) string { return figure(model.Number(v), 2, "") }
	rows := [][]string{
		{"technique", "lag in ticks", "lag in blocks", "overshoot", "judder"},
		{"as recorded", blocks(f.LagTicks), blocks(f.LagBlocks), figure(f.Overshoot, 2, ""), ""},
	}
	for _, o := range f.Alternatives {
		rows = append(rows, []string{o.Name, blocks(o.LagTicks), blocks(o.LagBlocks), blocks(o.Overshoot), blocks(o.Judder)})
	}
	return rows
}

// Summary says whom it follows, and how.
func (f Follower) Summary() string {
	text := f.Type + " " + f.Entity
	if len(f.Parts) > 1 {
		text += fmt.Sprintf(" (one of %d parts)", len(f.Parts))
	}
	text += fmt.Sprintf(" follows %s at %.2f blocks a tick, with a glide of %s",
		cmp.Or(f.LeaderName, "player "+f.Leader), f.Speed, prose.Count(f.Duration, "tick"))
	if f.Predicts {
		text += fmt.Sprintf(". The server predicts %.1f ticks ahead.", f.Lead)
	} else {
		text += ". The server doesn't predict."
	}
	if f.Turns {
		text += " Its offset turns with the view."
	}
	if f.Assumed {
		text += " The walk was too steady to tell lag from an offset, so the lag is an estimate."
	}
	return text
}
