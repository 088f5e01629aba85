package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
)

const (
	// maxLine leaves room for any expression, but not for a pasted file.
	maxLine = 500
	// maxHistory is how many commands can be called back.
	maxHistory = 200
)

// prompt is the bottom line while a command is typed after : or a search after /.
type prompt struct {
	app   *app
	input textinput.Model
	// search is nil while a command is typed.
	search searcher

	history []string
	// recalled is the place in the history, or its length for the line being typed, which draft keeps.
	recalled int
	draft    string
	// choices are what tab goes through, and chosen the one shown, or −1.
	choices []string
	chosen  int
}

func newPrompt(a *app) *prompt {
	input := textinput.New()
	input.Prompt, input.CharLimit = "", maxLine
	// The default styles blink, which would wake a paused screen.
	input.SetStyles(textinput.Styles{})
	return &prompt{app: a, input: input}
}

func (p *prompt) editing() bool { return p.input.Focused() }

func (p *prompt) set(text string) {
	p.input.SetValue(text)
	p.input.CursorEnd()
}

// command starts a command line with some text.
func (p *prompt) command(text string) {
	p.search, p.recalled, p.choices = nil, len(p.history), nil
	p.set(text)
	p.input.Focus()
}

func (p *prompt) find(s searcher) {
	p.command(s.query())
	p.search = s
}

func (p *prompt) keys() keyGroup {
	if p.search != nil {
		return keyGroup{"Search", []action{
			bind("enter", "keep", p.input.Blur, "enter", "down", "up").hint("enter", "keep"),
			bind("esc", "clear", func() { p.search.setQuery(""); p.input.Blur() }, "esc").hint("esc", "clear"),
		}}
	}
	return keyGroup{"Command line", []action{
		bind("enter", "run", p.submit, "enter"),
		bind("tab", "complete", func() { p.complete(1) }, "tab").hint("tab", "complete"),
		bind("⇧tab", "complete backward", func() { p.complete(-1) }, "shift+tab"),
		bind("↑ ^p", "earlier command", func() { p.recall(-1) }, "up", "ctrl+p").hint("↑", "history"),
		bind("↓ ^n", "later command", func() { p.recall(1) }, "down", "ctrl+n"),
		bind("esc", "cancel", p.input.Blur, "esc"),
	}}
}

func (p *prompt) update(msg tea.Msg) (cmd tea.Cmd) {
	p.input, cmd = p.input.Update(msg)
	if p.choices = nil; p.search != nil && p.editing() {
		p.search.setQuery(strings.TrimSpace(p.input.Value()))
	}
	return cmd
}

// submit runs the line. A wrong one stays, under its error, to be put right.
func (p *prompt) submit() {
	line := strings.TrimSpace(p.input.Value())
	if p.app.run(line); p.app.answer.failed {
		return
	}
	p.input.Blur()
	if line != "" {
		p.history = append(slices.DeleteFunc(p.history, func(old string) bool { return old == line }), line)
		p.history = p.history[max(0, len(p.history)-maxHistory):]
	}
}

func (p *prompt) recall(by int) {
	if p.recalled == len(p.history) {
		p.draft = p.input.Value()
	}
	p.recalled, p.choices = clamp(p.recalled+by, 0, len(p.history)), nil
	p.set(append(slices.Clone(p.history), p.draft)[p.recalled])
}

func (p *prompt) complete(by int) {
	if p.choices == nil {
		p.choices, p.chosen = p.app.debug.Complete(p.input.Value()), min(0, -by)
	}
	switch n := len(p.choices); {
	case n == 1:
		p.set(p.choices[0] + " ")
		p.choices = nil
	case n > 1:
		p.chosen = (p.chosen + by + n) % n
		p.set(p.choices[p.chosen])
	}
}

// guide is the line above a command: what it can be completed to, or how it is used.
func (p *prompt) guide(width int) string {
	t, line := p.app.theme, p.input.Value()
	choices, chosen := p.choices, p.chosen
	if choices == nil {
		choices, chosen = p.app.debug.Complete(line), -1
	}
	name, args, _ := strings.Cut(line, " ")
	nothingToComplete := p.choices == nil && (len(choices) == 0 || args == "")
	if c, err := p.app.debug.Find(name); err == nil && name != "" && nothingToComplete {
		return " " + t.bold.Render(strings.TrimSpace(c.Name+" "+c.Args)) + t.dim.Render("  "+c.Summary)
	}
	words := make([]string, len(choices))
	for i, choice := range choices {
		style := t.dim
		if i == chosen {
			style = t.selected
		}
		words[i] = style.Render(inert(choice[strings.LastIndexAny(choice, " (!")+1:]))
	}
	const before = 3
	return " " + joinFitting(words[max(0, chosen-before):], "  ", width-1)
}

func (p *prompt) view(width int) string {
	t, sign := p.app.theme, " : "
	hints := t.hints(width/3, p.keys())
	if p.search != nil {
		sign, hints = " / ", t.dim.Render(p.search.queryHint()+"  ")+hints
	}
	if width-cells(hints) < cells(p.input.Value())+10 {
		hints = ""
	}
	p.input.SetWidth(max(width-cells(hints)-6, 10))
	return spread(t.accent.Render(sign)+p.input.View(), hints+" ", width)
}
