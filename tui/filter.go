package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"ticktap/model"
)

// filter is the line in which the user narrows the entities.
type filter struct {
	theme *theme
	input textinput.Model
}

func newFilter(t *theme) *filter {
	input := textinput.New()
	input.Prompt = ""
	input.CharLimit = 200 // room for several UUIDs, but not for a pasted file
	// The default styles blink, which would wake a paused screen.
	input.SetStyles(textinput.Styles{})
	return &filter{t, input}
}

func (f *filter) editing() bool { return f.input.Focused() }
func (f *filter) query() string { return strings.TrimSpace(f.input.Value()) }
func (f *filter) edit()         { f.input.Focus() }

func (f *filter) clear() {
	f.input.Reset()
	f.input.Blur()
}

func (f *filter) keys() keyGroup {
	return keyGroup{"Filter", []action{
		bind("enter", "keep", f.input.Blur, "enter", "down", "up").hint("enter", "keep"),
		bind("esc", "clear", f.clear, "esc").hint("esc", "clear"),
	}}
}

func (f *filter) update(msg tea.Msg) (cmd tea.Cmd) {
	f.input, cmd = f.input.Update(msg)
	return cmd
}

func (f *filter) view(width int) string {
	hints := f.theme.dim.Render("id, type, label or UUID  ") + f.theme.hints(width, f.keys())
	f.input.SetWidth(max(width-cells(hints)-6, 10))
	return spread(f.theme.accent.Render(" / ")+f.input.View(), hints+" ", width)
}

// keepMatches drops, in place, the entities that lack any word of the query.
func keepMatches(entities []model.Entity, query string) []model.Entity {
	words := strings.Fields(strings.ToLower(query))
	if len(words) == 0 {
		return entities
	}
	return slices.DeleteFunc(entities, func(e model.Entity) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !matches(&e, word) })
	})
}

func matches(e *model.Entity, word string) bool {
	// Shorter words, ids above all, turn up by chance in most UUIDs.
	const shortestInUUID = 5
	has := func(s string) bool { return strings.Contains(strings.ToLower(s), word) }
	return has(e.ID) || has(e.Type) || has(e.Label) || len(word) >= shortestInUUID && has(e.UUID)
}
