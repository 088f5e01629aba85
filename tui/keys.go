package tui

import (
	"slices"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
)

// An action is a key, its help and its effect, defined in one place.
type action struct {
	key.Binding
	do func()
	// short is the entry in the footer, where only the main actions go, and
	// one may stand for a pair.
	short key.Help
}

func bind(label, help string, do func(), keys ...string) action {
	return action{Binding: key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help)), do: do}
}

func (a action) hint(label, short string) action {
	a.short = key.Help{Key: label, Desc: short}
	return a
}

// A keyGroup is one section of the help.
type keyGroup struct {
	name    string
	actions []action
}

// press runs the action for a key, and reports whether there is one.
func (g keyGroup) press(msg tea.KeyPressMsg) bool {
	for _, a := range g.actions {
		if key.Matches(msg, a.Binding) {
			a.do()
			return true
		}
	}
	return false
}

// hints lists the main keys of the groups, as many as fit.
func (t *theme) hints(width int, groups ...keyGroup) string {
	var parts []string
	for _, g := range groups {
		for _, a := range g.actions {
			if a.short.Key != "" {
				parts = append(parts, t.accent.Render(a.short.Key)+" "+t.dim.Render(a.short.Desc))
			}
		}
	}
	return joinFitting(parts, "  ", width)
}

// scrollKeys are the keys of anything that has rows.
func scrollKeys(page int, move func(rows int)) []action {
	const far = 1 << 30 // past either end of any list
	by := func(rows int) func() { return func() { move(rows) } }
	return []action{
		bind("↑ k", "up", by(-1), "up", "k"),
		bind("↓ j", "down", by(1), "down", "j"),
		bind("pgup ^u", "page up", by(-page), "pgup", "ctrl+u"),
		bind("pgdn ^d", "page down", by(page), "pgdown", "ctrl+d"),
		bind("g", "first", by(-far), "g"),
		bind("G", "last", by(far), "G"),
	}
}

func (a *app) timeKeys() keyGroup {
	skip := func(d time.Duration) func() { return func() { a.player.Seek(a.player.At() + d) } }
	step := func(ticks time.Duration) func() {
		return func() { a.player.Stop(a.player.At() + ticks*a.scene.tick()) }
	}
	return keyGroup{"Time", []action{
		bind("space", "pause or play", func() { a.player.Toggle() }, "space").hint("space", "pause"),
		bind("← h", "back 1 s", skip(-time.Second), "left", "h").hint("←→", "seek"),
		bind("→ l", "forward 1 s", skip(time.Second), "right", "l"),
		bind("⇧← H", "back 10 s", skip(-10*time.Second), "shift+left", "H"),
		bind("⇧→ L", "forward 10 s", skip(10*time.Second), "shift+right", "L"),
		bind(",", "back one tick", step(-1), ","),
		bind(".", "forward one tick", step(1), ".").hint(", .", "step"),
		bind("[", "slower", func() { a.player.Shift(-1) }, "[").hint("[ ]", "speed"),
		bind("]", "faster", func() { a.player.Shift(1) }, "]"),
		bind("0 home", "the start", func() { a.player.Seek(0) }, "0", "home"),
		bind("n end", "now, or the end", func() { a.player.Now() }, "n", "end"),
	}}
}

func (a *app) screenKeys() keyGroup {
	return keyGroup{"Screen", []action{
		bind("/", "filter entities", func() { a.focus = a.table; a.filter.edit() }, "/").hint("/", "filter"),
		bind("tab", "next pane", func() { a.moveFocus(1) }, "tab").hint("tab", "pane"),
		bind("⇧tab", "previous pane", func() { a.moveFocus(-1) }, "shift+tab"),
		bind("z", "enlarge the pane", func() { a.zoomed = !a.zoomed }, "z").hint("z", "enlarge"),
		bind("+", "zoom the map in", func() { a.world.camera.zoom(0.5) }, "+", "=").hint("+ -", "zoom"),
		bind("-", "zoom the map out", func() { a.world.camera.zoom(2) }, "-"),
		bind("f", "follow the selection", func() { a.world.camera.toggleFollow() }, "f").hint("f", "follow"),
		bind("a", "fit all on the map", func() { a.world.camera = camera{} }, "a"),
		bind("c", "next connection", a.nextConnection, "c"),
		bind("esc", "dismiss or clear", a.dismiss, "esc"),
		bind("?", "help", func() { a.help.open = true }, "?"),
		bind("q ^c", "quit", func() { a.quitting = true }, "q"),
	}}
}

func (a *app) moveFocus(by int) {
	panes := []pane{a.table, a.world, a.details, a.findings}
	a.focus = panes[(slices.Index(panes, a.focus)+by+len(panes))%len(panes)]
}

// dismiss undoes one thing that covers or narrows the view.
func (a *app) dismiss() {
	switch {
	case len(a.notices) > 0:
		a.notices = a.notices[1:]
	case a.zoomed:
		a.zoomed = false
	default:
		a.filter.clear()
	}
}

// without returns the actions of g whose keys other doesn't take first.
func (g keyGroup) without(other keyGroup) keyGroup {
	g.actions = slices.DeleteFunc(slices.Clone(g.actions), func(a action) bool {
		return slices.ContainsFunc(other.actions, func(b action) bool { return b.Keys()[0] == a.Keys()[0] })
	})
	return g
}
