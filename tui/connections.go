package tui

import (
	"fmt"
	"strconv"
	"strings"

	"ticktap/internal/app/report"
	"ticktap/internal/helper/timecode"
	"ticktap/model"
	"ticktap/replay"
)

func connectionsView(t *theme, s *scene) *view {
	conns, facts := &connectionsPane{theme: t, scene: s}, &factsPane{theme: t, scene: s}
	moves, corrections := &movesPane{theme: t, scene: s}, &correctionsPane{theme: t, scene: s}
	return &view{name: "Connections", panes: []pane{conns, moves, corrections, facts}, layout: func(width, height int) region {
		if s.kind().Logged { // the corrections need the whole width for both positions
			return down(sized(clamp(s.connections+2, 3, height/4), conns), across(sized(width*9/20, moves), rest(facts)).taking(height/3), rest(corrections))
		}
		return down(
			sized(clamp(s.connections+2, 3, height/4), conns), sized(clamp(height/2-1, 4, 14), facts),
			across(sized(width*9/20, moves), rest(corrections)))
	}}
}

// connectionsPane lists every connection that is loaded.
type connectionsPane struct {
	theme *theme
	scene *scene
	list
}

func (p *connectionsPane) all() []*replay.Connection {
	return p.scene.debug.Timeline().Head().Connections()
}

func (p *connectionsPane) choose(row int) {
	if all := p.all(); len(all) > 0 {
		p.scene.run("conn " + strconv.Itoa(all[clamp(row, 0, len(all)-1)].ID))
	}
}

func (p *connectionsPane) click(_, y int) { p.choose(p.top + y) }

func (p *connectionsPane) keys() keyGroup {
	return keyGroup{"Connections", scrollKeys(p.height, func(rows int) { p.choose(p.cursor + rows) })}
}

func (p *connectionsPane) view(width, height int) panel {
	all := p.all()
	p.cursor = p.scene.ordinal - 1
	return panel{title: "Connections", note: strconv.Itoa(len(all)), lines: p.rows(p.theme, len(all), width, height, func(i int) string {
		c, state := all[i], "open"
		if c.Closed {
			state = "closed"
		}
		return spread(fmt.Sprintf("%2d %s", c.ID, inert(report.Describe(c))), fmt.Sprintf("from %s, %s ", timecode.Format(c.OpenedAt), state), width-1)
	})}
}

// factsPane says what is assumed of the connection in view, and gives its counters and limits.
type factsPane struct {
	theme       *theme
	scene       *scene
	top, height int
}

func (p *factsPane) keys() keyGroup {
	return keyGroup{"At this moment", scrollKeys(p.height, func(rows int) { p.top += rows })}
}

func (p *factsPane) view(width, height int) panel {
	t, s := p.theme, p.scene
	out := panel{title: "At this moment"}
	say := func(name, text string) {
		for _, line := range wrap(text, width-11) {
			if line != "" {
				out.lines, name = append(out.lines, t.dim.Render(fit(" "+name, 10))+strings.ReplaceAll(line, "=", " ")), ""
			}
		}
	}
	say("counters", strings.Join(s.counters(), "  "))
	say("client", inert(strings.TrimSuffix(s.status.Client+": "+s.status.Assumes, ": ")))
	say("examined", s.conn.Ledger.Examined.String())
	say("link", inert(report.Link(s.conn)))
	say("read as", inert(s.status.Decoding))
	for _, limit := range s.conn.Ledger.Unjudged() {
		say("unjudged", limit.String())
	}
	p.height, p.top = height, clamp(p.top, 0, len(out.lines)-height)
	out.footer, out.lines = t.more(len(out.lines)-p.top-height), out.lines[p.top:]
	return out
}

// counters returns the game's counters as name=value.
func (s *scene) counters() []string {
	all, values := report.Counters(s.conn.Ledger, unknown)
	for i := range all {
		all[i] += "=" + values[i]
	}
	return all
}

// ledger is that of all that is loaded, so that going back to a correction doesn't hide the next.
func (s *scene) ledger() *model.Ledger {
	return s.debug.Timeline().Head().Connection(s.debug.ConnID()).Ledger
}
