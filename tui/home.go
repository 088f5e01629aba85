package tui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"ticktap/internal/helper/safetext"
)

// Entry is something to open from the home screen.
type Entry struct {
	// Section heads a run of entries.
	Section, Name, Note string
}

// HomeOptions say what the home screen offers.
type HomeOptions struct {
	Entries []Entry
	// Cursor is the entry to start on, and Notice what went wrong with the last choice.
	Cursor int
	Notice string
	ASCII  bool
}

// Home lets the user pick an entry, and returns its index, or −1 if they quit.
func Home(ctx context.Context, o HomeOptions) (int, error) {
	h := &home{HomeOptions: o, theme: newTheme(true, o.ASCII), chosen: -1}
	err := runProgram(ctx, h, nil)
	return h.chosen, err
}

type home struct {
	HomeOptions
	theme         *theme
	width, height int
	// rows has the entry on each line of the list, or −1. The list starts at line listTop of the screen.
	rows         []int
	top, listTop int
	chosen       int
	done         bool
}

func (h *home) keys() keyGroup {
	actions := scrollKeys(h.height/2, func(rows int) { h.Cursor = clamp(h.Cursor+rows, 0, len(h.Entries)-1) })
	actions[1] = actions[1].hint("↑↓", "choose")
	return keyGroup{"Home", append(actions,
		bind("enter", "open", func() { h.chosen, h.done = h.Cursor, true }, "enter").hint("enter", "open"),
		bind("q", "quit", func() { h.done = true }, "q", "esc", "ctrl+c").hint("q", "quit"))}
}

// Init implements [tea.Model].
func (*home) Init() tea.Cmd { return tea.RequestBackgroundColor }

// Update implements [tea.Model].
func (h *home) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		h.width, h.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		h.theme = newTheme(msg.IsDark(), h.ASCII)
	case tea.KeyPressMsg:
		h.keys().press(msg)
	case tea.MouseWheelMsg:
		h.keys().press(tea.KeyPressMsg{Code: map[tea.MouseButton]rune{tea.MouseWheelUp: tea.KeyUp, tea.MouseWheelDown: tea.KeyDown}[msg.Button]})
	case tea.MouseClickMsg:
		if row := msg.Y - h.listTop + h.top; msg.Y >= h.listTop && row < len(h.rows) && h.rows[row] >= 0 {
			h.chosen, h.done = h.rows[row], true
		}
	}
	if h.done {
		return h, tea.Quit
	}
	return h, nil
}

// View implements [tea.Model].
func (h *home) View() tea.View { return fullScreen(h.screen(), h.ASCII) }

func (h *home) screen() []string {
	t := h.theme
	attach := func(command, note string) string {
		return "   " + t.accent.Render(fit(command, 34)) + t.dim.Render(note)
	}
	lines := []string{
		t.accent.Render(" ticktap ") + t.dim.Render("a debugger for networked movement"),
		"",
		" " + t.bold.Render("Attach to a game"),
		attach("ticktap mc localhost:25565", "then join 127.0.0.1:25566"),
		attach("ticktap ws ws://localhost:3000", "then open 127.0.0.1:8081"),
		attach("ticktap replay FILE", ".ttap, .mcpr, pcap, HAR or JSON lines"),
	}
	if h.Notice != "" {
		lines = append(lines, "", t.bad.Render(" ✗ "+inert(h.Notice)))
	}
	h.listTop = len(lines)
	list, cursor := h.list()
	room := max(h.height-h.listTop-1, 1)
	// The first entry's heading stays in sight above it.
	if h.top = window(h.top, cursor, room, len(list)); h.Cursor == 0 {
		h.top = 0
	}
	lines = block(append(lines, list[h.top:]...), h.width, max(h.height-1, 0))
	return append(lines, spread(" "+t.hints(h.width, h.keys()), t.more(len(list)-h.top-room)+" ", h.width))
}

func (h *home) list() (lines []string, cursor int) {
	t := h.theme
	h.rows = h.rows[:0]
	for i, e := range h.Entries {
		if i == 0 || e.Section != h.Entries[i-1].Section {
			lines, h.rows = append(lines, "", " "+t.bold.Render(e.Section)), append(h.rows, -1, -1)
		}
		name := fit(inert(e.Name), 25)
		line := "   " + name + t.dim.Render(inert(e.Note))
		if i == h.Cursor {
			line, cursor = t.selected.Render(fit(" › "+name+inert(e.Note), h.width)), len(lines)
		}
		lines, h.rows = append(lines, line), append(h.rows, i)
	}
	return lines, cursor
}

// fullScreen is a view of the whole terminal.
func fullScreen(lines []string, ascii bool) tea.View {
	for i, line := range lines {
		lines[i] = safetext.Styled(line)
	}
	text := strings.Join(lines, "\n")
	if ascii {
		text = toASCII(text)
	}
	v := tea.NewView(text)
	v.AltScreen, v.MouseMode = true, tea.MouseModeCellMotion
	return v
}
