package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// A clickable pane is told of clicks, counted from its inner top left.
type clickable interface{ click(x, y int) }

// A wheeled pane takes the wheel itself. Others get their up and down keys.
type wheeled interface{ wheel(notches int) }

const (
	tabsRow = 1
	// wheelRows is how far one notch scrolls.
	wheelRows = 3
)

func (a *app) slotAt(m tea.Mouse) (slot, bool) {
	for _, s := range a.slots {
		inColumns := m.X >= s.x && m.X < s.x+s.width
		inRows := m.Y >= s.y && m.Y < s.y+s.height
		if inColumns && inRows {
			return s, true
		}
	}
	return slot{}, false
}

func (a *app) onTimeline(m tea.Mouse) bool { return m.Y == a.height-2 }

func (a *app) click(m tea.Mouse) {
	s, inPane := a.slotAt(m)
	switch {
	case m.Button != tea.MouseLeft || a.help.open:
	case a.onTimeline(m):
		a.seekToColumn(m.X)
	case m.Y == tabsRow:
		for i, label := range a.tabLabels() {
			if m.X -= len(label); m.X < 0 {
				a.open(a.views[i].name)
				return
			}
		}
	case inPane:
		if slices.Contains(a.view.panes, s.pane) {
			a.view.focus = s.pane
		}
		x, y := m.X-s.x-1, m.Y-s.y-1
		inColumns, inRows := x >= 0 && x < s.width-2, y >= 0 && y < s.height-2
		if c, ok := s.pane.(clickable); ok && inColumns && inRows {
			c.click(x, y)
		}
	}
}

func (a *app) wheel(m tea.Mouse) {
	notches, key, step := 1, tea.KeyDown, "step"
	if m.Button == tea.MouseWheelUp {
		notches, key, step = -1, tea.KeyUp, "back"
	} else if m.Button != tea.MouseWheelDown {
		return
	}
	s, inPane := a.slotAt(m)
	if w, ok := s.pane.(wheeled); ok {
		w.wheel(notches)
	} else if a.onTimeline(m) {
		a.run(step)
	} else if inPane {
		for range wheelRows {
			s.pane.keys().press(tea.KeyPressMsg{Code: key})
		}
	}
}
