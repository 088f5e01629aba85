package tui

import (
	"ticktap/internal/timecode"
	"ticktap/replay/record"
)

// moves is the line that says what a WebSocket game's player is doing, and under which assumptions.
func (a *app) moves() []string {
	t, s := a.theme, a.scene
	if !s.isStream() {
		return nil
	}
	var parts []string
	if move := s.conn.Ledger.CurrentSegment(); move != "" {
		parts = append(parts, t.dim.Render("move ")+cut(inert(move), a.width/4))
	}
	if all := s.conn.Ledger.Corrections(); len(all) > 0 {
		last := all[len(all)-1]
		parts = append(parts, t.dim.Render("last correction ")+measure(last.Distance, 3, "")+t.dim.Render(" at ")+timecode.Format(last.At))
	}
	const gap = " · "
	line := " " + joinFitting(parts, t.faint.Render(gap), a.width-1)
	if len(parts) > 0 && s.status.Assumes != "" {
		line += t.faint.Render(gap)
	}
	return []string{line + t.dim.Render(cut(inert(s.status.Assumes), max(a.width-cells(line), 0)))}
}

func (s *scene) isStream() bool { return s.conn != nil && s.conn.Opening.Game == record.WebSocket }

// mapAxis returns the axis that runs down the map: z, or y in a 2D game, where every z is 0.
func (s *scene) mapAxis() int {
	if !s.isStream() {
		return 2
	}
	for i := range s.entities {
		if e := &s.entities[i]; e.Wire.Vec[2] != 0 || e.Drawn.Vec[2] != 0 {
			return 2
		}
	}
	return 1
}
