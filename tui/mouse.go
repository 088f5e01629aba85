package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// A clickable pane is told of clicks, counted from its inner top left.
type clickable interface{ click(x, y int) }

// A wheeled pane takes the wheel itself. Others get their up and down keys.
type wheeled interface{ wheel(notches int) }

// A draggable pane is told how far the pointer has moved with a button down. It gets its click only if that never moved.
type draggable interface {
	clickable
	drag(columns, rows int, pan bool)
}

// grip is a button that went down in a draggable pane.
type grip struct {
	pane draggable
	// at is where the pointer last was, and x and y where it began, inside the pane.
	at    tea.Mouse
	x, y  int
	moved bool
}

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
	x, y := m.X-s.x-1, m.Y-s.y-1
	a.held = nil
	switch d, drags := s.pane.(draggable); {
	case drags:
		a.held = &grip{pane: d, at: m, x: x, y: y}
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
		inColumns, inRows := x >= 0 && x < s.width-2, y >= 0 && y < s.height-2
		if c, ok := s.pane.(clickable); ok && inColumns && inRows {
			c.click(x, y)
		}
	}
}

func (a *app) drag(m tea.Mouse) {
	g := a.held
	if g == nil || m.X == g.at.X && m.Y == g.at.Y {
		return
	}
	g.pane.drag(m.X-g.at.X, m.Y-g.at.Y, g.at.Button != tea.MouseLeft || m.Mod != 0)
	g.at.X, g.at.Y, g.moved = m.X, m.Y, true
}

func (a *app) release() {
	if g := a.held; g != nil && !g.moved && g.at.Button == tea.MouseLeft {
		g.pane.click(g.x, g.y)
	}
	a.held = nil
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
