package tui

import (
	"fmt"
	"strings"

	"ticktap/internal/helper/timecode"
	"ticktap/model/rule"
)

func findingsView(t *theme, s *scene) *view {
	list := &findingsPane{theme: t, scene: s, bare: true}
	story := &storyPane{theme: t, list: list}
	return &view{name: "Findings", panes: []pane{list, story}, layout: func(width, height int) region {
		if len(s.findings) == 0 {
			return down(rest(list), sized(3, story)) // what was examined takes the room
		}
		if width >= wideWidth {
			return across(rest(list), sized(width*2/5, story))
		}
		return down(sized(clamp(len(s.findings)+2, 3, height/3), list), rest(story))
	}}
}

// storyPane explains the finding at a list's cursor: what the player sees, why, and the fix.
type storyPane struct {
	theme       *theme
	list        *findingsPane
	top, height int
}

func (p *storyPane) keys() keyGroup {
	return keyGroup{"Findings", append(scrollKeys(p.height, func(rows int) { p.top += rows }),
		bind("enter", "go to the finding", p.list.visit, "enter").hint("enter", "go to it"))}
}

func (p *storyPane) view(width, height int) panel {
	t, all := p.theme, p.list.scene.findings
	if len(all) == 0 {
		return panel{title: "Explanation", lines: centre([]string{t.dim.Render("Nothing to explain")}, width, height)}
	}
	f := all[p.list.current()]
	var lines []string
	say := func(heading, text string, style pen) {
		const headingWidth = 10
		if text == "" {
			return
		}
		if lines != nil && height > 20 {
			lines = append(lines, "")
		}
		for _, line := range wrap(inert(text), width-headingWidth-1) {
			lines, heading = append(lines, t.bold.Render(fit(" "+heading, headingWidth))+style.Render(line)), ""
		}
	}
	say("Sees", f.Rule.Sees, t.warning)
	say("Symptom", string(f.Symptom), t.warning)
	say("Why", f.Message, t.plain)
	say("Fix", f.Fix, t.good)
	isFollower := f.Rule == rule.FollowerLag || f.Rule == rule.FollowerOvershoot
	if follower, ok := p.list.scene.follower(f.Entity); ok && isFollower {
		lines = append(append(lines, ""), t.alternatives(follower, width)...)
	}
	say("Basis", string(f.Basis), t.plain)
	say("Blame", f.Blame, t.plain)
	say("Entities", strings.Join(f.Entities(), ", "), t.plain)
	say("Packets", strings.Trim(strings.ReplaceAll(fmt.Sprint(f.Packets), " ", ", "), "[]"), t.plain)
	say("Rule", f.Game.Only(f.Rule.Cause), t.dim)
	say("Harmless", f.Game.Only(f.Rule.Harmless), t.dim)
	p.height, p.top = height, clamp(p.top, 0, len(lines)-height)
	note := fmt.Sprintf("%s, %s · %s", f.Severity, f.Rule.Certainty, timecode.Format(f.At))
	if f.Count > 1 {
		note += fmt.Sprintf(" to %s, %d times", timecode.Format(f.Until), f.Count)
	}
	return panel{f.Rule.Name, note, t.more(len(lines) - p.top - height), lines[p.top:]}
}
