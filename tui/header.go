package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"ticktap/internal/app/report"
)

func (a *app) header() string {
	t, s := a.theme, a.scene
	right := a.mode() + " "
	if doing, percent := a.debug.Job(); doing != "" {
		right = t.bold.Render(fmt.Sprintf("%s %d%% ", doing, percent)) + t.accent.Render("esc") + t.dim.Render(" cancel  ") + right
	} else if s.connections > 1 && s.ordinal > 0 {
		right = fmt.Sprintf("%s conn %d of %d  %s", t.accent.Render("c"), s.ordinal, s.connections, right)
	}
	parts := []string{cut(inert(a.options.Title), max(a.width/4, 22))}
	if s.conn != nil {
		if s.conn.Closed {
			parts = append(parts, t.warning.Render("closed"))
		}
		version := inert(s.status.Version)
		if version == "" && s.status.Protocol != 0 {
			version = "protocol " + strconv.Itoa(s.status.Protocol)
		}
		first, client := cmp.Or(version, "version "+unknown), s.status.Client
		if s.kind().AssumedClient {
			// Everything drawn depends on the client assumed, so it is the last to go.
			first, client = t.dim.Render("as ")+inert(client), ""
		}
		parts = append(parts, first, t.dim.Render("ping ")+measure(s.conn.Ledger.Ping, 0, " ms"))
		if s.status.Guessed {
			parts = slices.Insert(parts, 1, t.warning.Render(inert(cmp.Or(s.status.Decoding, "guessed mapping"))))
		} else if s.status.Decoding != "" {
			parts = append(parts, inert(s.status.Decoding))
		}
		if move := s.conn.Ledger.CurrentSegment(); move != "" {
			parts = append(parts, t.dim.Render("move ")+cut(inert(move), a.width/5))
		}
		if s.kind().AssumedClient {
			parts = append(parts, number(1/s.status.Tick.Seconds(), 0, 4)+t.dim.Render(" Hz"))
		} else if s.status.TPS.Known {
			parts = append(parts, t.dim.Render("TPS ")+measure(s.status.TPS, 1, ""))
		}
		for _, fact := range [][2]string{{"as ", client}, {"link ", report.Link(s.conn)}, {"player ", s.status.Player}, {"in ", s.status.Place}, {"", s.status.Assumes}} {
			if fact[1] != "" {
				parts = append(parts, t.dim.Render(fact[0])+inert(fact[1]))
			}
		}
	}
	name := t.accent.Render(" ticktap ")
	return spread(name+joinFitting(parts, t.faint.Render(" · "), a.width-cells(name)-cells(right)-1), right, a.width)
}

// mode says how time is passing.
func (a *app) mode() string {
	t, p := a.theme, a.debug.Player()
	speed := strconv.FormatFloat(p.Speed(), 'f', -1, 64) + "×"
	switch {
	case a.debug.Hunting():
		return t.accent.Render("▸▸ TO BREAKPOINT")
	case p.Following():
		return t.good.bold().Render("● LIVE")
	case p.Ended():
		return t.bold.Render("■ END")
	case p.Paused() && p.Speed() == 1:
		return t.warning.bold().Render("‖ PAUSED")
	case p.Paused():
		return t.warning.bold().Render("‖ PAUSED " + speed)
	}
	return t.accent.Render("▸ PLAY " + speed)
}

// banner shows the newest notice that hasn't been dismissed.
func (a *app) banner() []string {
	if len(a.notices) == 0 {
		return nil
	}
	t := a.theme
	hint := t.accent.Render("esc") + t.dim.Render(" dismiss ")
	if more := len(a.notices) - 1; more > 0 {
		hint = t.accent.Render("esc") + t.dim.Render(fmt.Sprintf(" %d more ", more))
	}
	lines := wrap(inert(a.notices[0]), a.width-cells(hint)-4)
	lines = lines[:min(len(lines), a.height/6)]
	for i, line := range lines {
		lines[i] = "   " + t.warning.Render(line)
		if i == 0 {
			lines[i] = spread(t.warning.Render(" ! "+line), hint, a.width)
		}
	}
	return lines
}
