package tui

import (
	"cmp"
	"slices"
	"time"

	"ticktap/internal/app/report"
	"ticktap/model"
)

// followerWidth is that of a follower's table, with a frame.
const followerWidth = 72

// followerCache spares recomputing every walk in each frame.
type followerCache struct {
	key followerKey
	all []model.Follower
}

type followerKey struct {
	conn, revision int
	loaded         time.Duration
}

// follower returns what the report says of an entity that follows a player. Like the report, it covers all that is loaded.
func (s *scene) follower(id string) (report.Follower, bool) {
	head, cache := s.debug.Timeline().Head(), &s.followers
	key := followerKey{s.debug.ConnID(), s.debug.Revision(), head.Now()}
	if !s.debug.Still() {
		key.loaded = key.loaded.Truncate(time.Second)
	}
	if c := head.Connection(key.conn); key != cache.key {
		if *cache = (followerCache{key: key}); c != nil {
			cache.all = model.FollowersOf(c.World)
		}
	}
	// An entity that has changed its technique is listed for each. The last to begin so far applies.
	var found *model.Follower
	for i := range cache.all {
		f := &cache.all[i]
		if slices.Contains(f.Parts, id) && (found == nil || f.At <= s.now && f.At > found.At) {
			found = f
		}
	}
	if found == nil {
		return report.Follower{}, false
	}
	return report.Follower{Follower: *found}, true
}

// alternatives draws a follower's table. Where its headings don't fit, they are cut short.
func (t *theme) alternatives(f report.Follower, width int) (lines []string) {
	rows := f.Table()
	if width < followerWidth-2 {
		rows[0][1], rows[0][2] = "ticks", "blocks"
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], cells(cell))
		}
	}
	for n, row := range rows {
		line, style := " "+fit(row[0], widths[0]), t.plain
		for i := 1; i < len(row); i++ {
			line += fitRight(row[i], widths[i]+2)
		}
		if n < 2 {
			style = []pen{t.dim.bold(), t.bold}[n]
		}
		lines = append(lines, style.Render(line))
	}
	return lines
}

// followerPane shows how the selected entity would follow its player under other techniques.
type followerPane struct {
	theme *theme
	scene *scene
}

func (*followerPane) keys() keyGroup { return keyGroup{} }

// height is what the pane needs in a body of the given size, or 0 if the entity follows nobody.
func (p *followerPane) height(width, height int) int {
	f, ok := p.scene.follower(p.scene.selected)
	if !ok {
		return 0
	}
	if height < tallPlots {
		return len(f.Table()) + 2
	}
	return len(f.Table()) + len(wrap(inert(f.Summary()), max(width, followerWidth)-4)) + 2
}

func (p *followerPane) view(width, height int) panel {
	f, _ := p.scene.follower(p.scene.selected)
	out := panel{title: "Ways to follow " + inert(cmp.Or(f.LeaderName, "player "+f.Leader))}
	table := p.theme.alternatives(f, width)
	if summary := wrap(inert(f.Summary()), width-2); len(summary)+len(table) <= height {
		for _, line := range summary {
			out.lines = append(out.lines, " "+line)
		}
	}
	out.lines = append(out.lines, table...)
	return out
}
