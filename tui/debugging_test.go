package tui

import (
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"ticktap/replay"
	"ticktap/replay/ttap"
)

func sampleAt(tb testing.TB, name string, at time.Duration) Options {
	tb.Helper()
	rec, err := replay.Open("sample:" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return Options{Timeline: replay.NewTimeline(rec.Log, replay.Options{}), Title: "sample:" + name, At: at, Paused: true}
}

func TestCommandLineCompletesAndRemembers(t *testing.T) {
	a := start(sampleAt(t, "course", time.Second), 80, 24)
	typeKeys(a, ":se")
	expect(t, a, "seek  select  set")
	typeKeys(a, "\t ")
	expect(t, a, "seek TIME  go to a time")
	typeKeys(a, "+2s\r:")
	a.Update(tea.KeyPressMsg{Code: tea.KeyUp})
	typeKeys(a, "\r")
	expect(t, a, " 0:05.000 ━")
}

func TestWrongCommandShowsItsErrorInPlace(t *testing.T) {
	a := start(sampleAt(t, "course", time.Second), 80, 24)
	typeKeys(a, "beror > 1\r")
	expect(t, a, "✗ column 1", "unknown name eror", ": break eror > 1")
	if typeKeys(a, "\x1b"); len(a.debug.Breakpoints()) != 0 || strings.Contains(plain(a), "eror") {
		t.Errorf("something is left:\n%s", plain(a))
	}
}

func TestMouse(t *testing.T) {
	a := start(sampleAt(t, "village", time.Second), 100, 30)
	a.View()
	a.Update(tea.MouseClickMsg{X: 99, Y: 28, Button: tea.MouseLeft})
	a.Update(tea.MouseWheelMsg{X: 50, Y: 28, Button: tea.MouseWheelUp})
	expect(t, a, " 0:29.9")
	a.Update(tea.MouseClickMsg{X: 14, Y: tabsRow, Button: tea.MouseLeft})
	if a.view.name != "Map" {
		t.Errorf("the view is %s", a.view.name)
	}
}

func TestASCIIModeKeepsEveryCell(t *testing.T) {
	o := sampleAt(t, "faults", 7*time.Second)
	o.ASCII = true
	a := start(o, 120, 40)
	for _, key := range "12345678?" {
		typeKeys(a, string(key))
		fancy := a.screen()
		for i, line := range strings.Split(ansi.Strip(a.View().Content), "\n") {
			if len(line) != a.width || strings.Count(line, "?") != strings.Count(ansi.Strip(fancy[i]), "?") {
				t.Fatalf("view %c has a glyph with no stand-in:\n%s\n%s", key, ansi.Strip(fancy[i]), line)
			}
		}
	}
}

func TestPausedPacketListStaysPutWhileTheRecordingGrows(t *testing.T) {
	source, log := sampleAt(t, "faults", 0).Timeline.Fork(0), ttap.NewMemory()
	grow := func(to time.Duration) {
		for r, _ := source.Step(to); r != nil; r, _ = source.Step(to) {
			if err := log.Append(*r); err != nil {
				t.Fatal(err)
			}
		}
		log.Advance(to)
	}
	grow(2 * time.Second)
	a := start(Options{Timeline: replay.NewTimeline(log, replay.Options{})}, 80, 24)
	typeKeys(a, "6kkk")
	list := func() string { return strings.Join(strings.Split(plain(a), "\n")[2:13], "\n") }
	before := list()
	grow(2900 * time.Millisecond)
	if a.Update(frameMsg{}); list() != before || !strings.Contains(before, "›") {
		t.Errorf("the list was\n%s\nand is\n%s", before, list())
	}
}

func TestHomeScreen(t *testing.T) {
	h := &home{theme: newTheme(true, false), chosen: -1, HomeOptions: HomeOptions{Entries: []Entry{
		{"See it run", "demo", "a built-in server and client"}, {"Recent recordings", "2026-01-02-030405.ttap", "18 kB"},
		{"Samples", "faults", "four faults at once"}, {"Samples", "village", "healthy traffic"},
	}}}
	h.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	h.Update(tea.KeyPressMsg{Code: 'j', Text: "j"})
	golden(t, "testdata/home-80x24.txt", trimmed(h.screen()))
	if h.Update(tea.KeyPressMsg{Code: tea.KeyEnter}); h.chosen != 1 {
		t.Errorf("enter chose %d", h.chosen)
	}
	if h.Update(tea.MouseClickMsg{Y: h.listTop + 9}); h.chosen != 3 {
		t.Errorf("a click chose %d", h.chosen)
	}
}

func TestClipKeySavesTheFindingAtHand(t *testing.T) {
	a := start(sampleAt(t, "faults", 7*time.Second), 100, 30)
	typeKeys(a, "w")
	expect(t, a, "a script can't write a clip")
	(&Screen{a}).OnClip(func(e Excerpt) (string, error) { return "saved " + e.Finding.Rule.Name, nil })
	typeKeys(a, "5g")
	typeKeys(a, "w")
	await(a, "saved")
	expect(t, a, "saved "+a.scene.findings[0].Rule.Name)
}
