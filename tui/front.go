package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
)

// slowTurn is how long the app may take before the screen says that it is working.
const slowTurn = 300 * time.Millisecond

// front stands between the terminal and the app. The app takes its messages in turns, on another goroutine,
// so Ctrl-C never waits, and keys that pile up are drawn once.
type front struct {
	app     *app
	changed <-chan struct{}
	queue   []tea.Msg
	// busy is true while a turn has the app, and slow once that has taken long. turns counts them.
	busy, slow bool
	turns      int
	view       tea.View
}

type (
	turnMsg struct {
		view tea.View
		cmd  tea.Cmd
	}
	slowMsg struct{ turn int }
)

// Init implements [tea.Model].
func (f *front) Init() tea.Cmd {
	f.view = f.app.View()
	return tea.Batch(f.app.Init(), f.awaitChange)
}

func (f *front) awaitChange() tea.Msg {
	<-f.changed
	return changedMsg{}
}

// Update implements [tea.Model].
func (f *front) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case turnMsg:
		f.view, f.busy, f.slow, cmd = msg.view, false, false, msg.cmd
	case slowMsg:
		f.slow = f.slow || f.busy && msg.turn == f.turns
	case changedMsg:
		f.queue, cmd = append(f.queue, msg), f.awaitChange
	case tea.KeyPressMsg:
		if msg.String() == "ctrl+c" {
			return f, tea.Quit
		}
		f.queue = append(f.queue, msg)
		f.app.hurry.Store(true)
	default:
		f.queue = append(f.queue, msg)
	}
	if f.busy || len(f.queue) == 0 {
		return f, cmd
	}
	return f, tea.Batch(cmd, f.turn())
}

func (f *front) turn() tea.Cmd {
	a, queue, turn := f.app, f.queue, f.turns+1
	f.queue, f.busy, f.turns = nil, true, turn
	// A frame that shares its turn with a key is kept short.
	a.hurry.Store(slices.ContainsFunc(queue, func(msg tea.Msg) bool { _, isKey := msg.(tea.KeyPressMsg); return isKey }))
	return tea.Batch(tea.Tick(slowTurn, func(time.Time) tea.Msg { return slowMsg{turn} }), func() tea.Msg {
		cmds := make([]tea.Cmd, len(queue))
		for i, msg := range queue {
			_, cmds[i] = a.Update(msg)
		}
		return turnMsg{a.View(), tea.Batch(cmds...)}
	})
}

// View implements [tea.Model].
func (f *front) View() tea.View {
	v := f.view
	if last := strings.LastIndexByte(v.Content, '\n'); f.slow && last >= 0 {
		v.Content = v.Content[:last] + "\n Working. Ctrl-C quits."
	}
	return v
}
