package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"ticktap/internal/report"
)

func (a *app) header() string {
	t, s := a.theme, a.scene
	right := a.mode() + " "
	if s.connections > 1 && s.ordinal > 0 {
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
		if s.isStream() {
			// Everything drawn depends on the client assumed, so it is the last to go.
			first, client = t.dim.Render("as ")+inert(client), ""
		}
		parts = append(parts, first, t.dim.Render("ping ")+measure(s.conn.Ledger.Ping, 0, " ms"))
		if s.status.Guessed {
			parts = slices.Insert(parts, 1, t.warning.Render("guessed mapping"))
		} else if s.status.Decoding != "" {
			parts = append(parts, inert(s.status.Decoding))
		}
		if s.status.TPS.Known {
			parts = append(parts, t.dim.Render("TPS ")+measure(s.status.TPS, 1, ""))
		}
		for _, fact := range [][2]string{{"as ", client}, {"link ", report.Link(s.conn)}, {"player ", s.status.Player}, {"in ", s.status.Place}} {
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
		return t.good.Bold(true).Render("● LIVE")
	case p.Ended():
		return t.bold.Render("■ END")
	case p.Paused() && p.Speed() == 1:
		return t.warning.Bold(true).Render("‖ PAUSED")
	case p.Paused():
		return t.warning.Bold(true).Render("‖ PAUSED " + speed)
	}
	return t.accent.Render("▸ PLAY " + speed)
}

// counters lists the counters that fit. Faults that have happened are the last to go.
func (a *app) counters() string {
	if a.scene.conn == nil {
		return ""
	}
	t, ledger := a.theme, a.scene.conn.Ledger
	type counter struct {
		name, label string
		value       int
		fault       bool
	}
	c := ledger.Counters
	all := []counter{
		{"packets", "packets", c.Packets, false},
		{"corrections", "corrections", c.Corrections, true},
		{"starved", "starved", c.Starved, true},
		{"unresolved", "unresolved", c.Unresolved, true},
		{"ghosts", "ghosts", c.Ghosts, true},
		{"hard_snaps", "snaps", c.HardSnaps, true},
		{"undecoded", "undecoded", c.Undecoded, true},
		{"buffered", "buffered", c.Buffered, false},
		{"sampled", "sampled", c.Sampled, false},
		{"evicted", "evicted", c.Evicted, false},
	}
	text := func(c counter) string {
		value := t.bold.Render(strconv.Itoa(c.value))
		if !ledger.Knows(c.name) {
			value = t.dim.Render(unknown)
		} else if c.fault && c.value > 0 {
			value = t.bad.Bold(true).Render(strconv.Itoa(c.value))
		}
		return t.dim.Render(c.label+" ") + value
	}
	const gap = "  "
	parts, width := make([]string, len(all)), 0
	for i, c := range all {
		parts[i] = text(c)
		width += cells(parts[i]) + len(gap)
	}
	for _, spare := range []func(counter) bool{
		func(c counter) bool { return !ledger.Knows(c.name) && c.name != "corrections" },
		func(c counter) bool { return !c.fault || c.value == 0 },
	} {
		for i := len(all) - 1; i > 0 && width > a.width+1; i-- {
			if spare(all[i]) {
				width -= cells(parts[i]) + len(gap)
				all, parts = slices.Delete(all, i, i+1), slices.Delete(parts, i, i+1)
			}
		}
	}
	return " " + joinFitting(parts, gap, a.width-1)
}

// banner shows the oldest notice that hasn't been dismissed.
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
