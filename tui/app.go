package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"ticktap/internal/playback"
)

const (
	// frameTime is shorter than a game tick, so that glides show between ticks.
	frameTime = time.Second / 30
	// loadSlice is about 10 ms of analysis: keys are answered between slices.
	loadSlice = 20_000
	// maxNotices bounds what a tap in lasting trouble can pile up.
	maxNotices = 50
)

type (
	frameMsg  time.Time
	noticeMsg string
)

// A pane is a framed part of the screen.
type pane interface {
	// keys apply while the pane has the focus, before the global ones.
	keys() keyGroup
	// view draws the pane in the given inner size.
	view(width, height int) panel
}

// app routes messages, and turns the player's position into a scene.
type app struct {
	options Options
	player  *playback.Player
	theme   *theme
	scene   *scene

	table    *tablePane
	world    *mapPane
	details  *detailsPane
	findings *findingsPane
	filter   *filter
	help     *helpPane
	focus    pane
	global   []keyGroup

	width, height int
	// zoomed gives the whole body to the focused pane.
	zoomed  bool
	notices []string
	// connection is the id that the user chose, or 0 for the default.
	connection int

	caughtUp, live bool
	// broken is set once the recording can't be read further.
	broken bool
	// ticking is true while a frame is on its way, so there is never a second.
	ticking   bool
	lastFrame time.Time
	quitting  bool
}

func newApp(o Options) *app {
	t, s := newTheme(true), &scene{}
	a := &app{options: o, theme: t, scene: s, filter: newFilter(t)}
	a.table = &tablePane{theme: t, scene: s}
	a.world = &mapPane{theme: t, scene: s}
	a.details = &detailsPane{theme: t, scene: s}
	a.findings = &findingsPane{theme: t, scene: s, stop: func(at time.Duration) { a.player.Stop(at) }}
	a.help = &helpPane{theme: t}
	a.focus = a.table
	a.global = []keyGroup{a.timeKeys(), a.screenKeys()}
	a.help.groups = append(slices.Clone(a.global), a.table.keys(), a.world.keys(), a.details.keys(), a.findings.keys())
	for _, w := range o.Warnings {
		a.notify(w)
	}
	a.load()
	a.player = playback.New(a.extent(), o.At, o.Paused)
	a.refresh()
	return a
}

// Init implements [tea.Model].
func (a *app) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, a.nextFrame())
}

// Update implements [tea.Model].
func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		a.width, a.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		*a.theme = *newTheme(msg.IsDark())
	case noticeMsg:
		a.notify(string(msg))
	case frameMsg:
		a.frame(time.Time(msg))
	case tea.KeyPressMsg:
		cmd = a.press(msg)
		a.refresh()
	case tea.PasteMsg:
		cmd = a.filter.update(msg)
		a.refresh()
	}
	if a.quitting {
		return a, tea.Quit
	}
	return a, tea.Batch(cmd, a.nextFrame())
}

func (a *app) press(msg tea.KeyPressMsg) tea.Cmd {
	switch {
	case msg.String() == "ctrl+c":
		a.quitting = true
	case a.help.open:
		a.help.keys().press(msg)
	case a.filter.editing():
		if !a.filter.keys().press(msg) {
			return a.filter.update(msg)
		}
	default:
		for _, group := range append([]keyGroup{a.focus.keys()}, a.global...) {
			if group.press(msg) {
				break
			}
		}
	}
	return nil
}

func (a *app) frame(now time.Time) {
	a.ticking = false
	var elapsed time.Duration
	if !a.lastFrame.IsZero() {
		elapsed = now.Sub(a.lastFrame)
	}
	a.lastFrame = now
	a.load()
	a.player.Advance(elapsed, a.extent())
	a.refresh()
}

// nextFrame asks for a frame, unless nothing can change without a key.
func (a *app) nextFrame() tea.Cmd {
	if a.ticking {
		return nil
	}
	if a.caughtUp && a.player.Paused() && !a.player.Extent().Live {
		a.lastFrame = time.Time{}
		return nil
	}
	a.ticking = true
	if !a.caughtUp {
		return func() tea.Msg { return frameMsg(time.Now()) }
	}
	return tea.Tick(frameTime, func(t time.Time) tea.Msg { return frameMsg(t) })
}

// load analyses one slice. A failure is shown and not returned, for leaving
// the screen would also end the tap, and the game with it.
func (a *app) load() {
	if a.broken {
		return
	}
	// Asked first, so that a recording that ends meanwhile gets one more load.
	a.live = a.options.Timeline.Live()
	var err error
	if a.caughtUp, err = a.options.Timeline.Load(loadSlice); err != nil {
		a.broken, a.caughtUp, a.live = true, true, false
		a.notify("the rest can't be read: " + err.Error())
	}
}

func (a *app) extent() playback.Extent {
	t := a.options.Timeline
	e := playback.Extent{Loaded: t.Head().Now(), Live: a.live}
	e.End = e.Loaded
	if !a.caughtUp {
		e.End = max(e.Loaded, t.End())
	}
	return e
}

// refresh makes the scene match the player's position and the filter.
func (a *app) refresh() {
	head := a.options.Timeline.Head()
	session := head
	if at := a.player.At(); at < head.Now() {
		var err error
		if session, err = a.options.Timeline.Seek(at); err != nil {
			a.notify("can't go to that moment: " + err.Error())
			a.player.Stop(head.Now())
			session = head
		}
	}
	a.scene.show(session, head, a.chooseConnection(session.Connections()), a.filter.query())
}

func (a *app) notify(text string) {
	if len(a.notices) < maxNotices && !slices.Contains(a.notices, text) {
		a.notices = append(a.notices, text)
	}
}
