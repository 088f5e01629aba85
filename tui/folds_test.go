package tui

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"ticktap/internal/dev/crowd"
	"ticktap/model"
	"ticktap/replay"
)

// golem is a zombie with 30 bones, of which the forearm is starved, beside a cow that costs more than any one bone.
func golem(t *testing.T) *app {
	w := fixedWorld{entities: []model.Entity{
		{ID: "c", Type: "cow", State: model.Idle, Traffic: model.Traffic{Bytes: 900}},
		{ID: "z", Type: "zombie", State: model.Idle},
	}}
	for i := range 30 {
		w.entities = append(w.entities, model.Entity{
			ID: fmt.Sprint("b", i), Type: "item_display", Label: fmt.Sprint("bone", i), Parent: "z", State: model.Idle, Traffic: model.Traffic{Bytes: 50},
		})
	}
	w.entities[27].Label, w.entities[27].State = "golem/left_forearm", model.Starved
	return startWith(t, w, 80, 24)
}

func expectNo(t *testing.T, a *app, text string) {
	t.Helper()
	if screen := plain(a); strings.Contains(screen, text) {
		t.Fatalf("%q is on the screen:\n%s", text, screen)
	}
}

func expectRow(t *testing.T, a *app, pattern string) {
	t.Helper()
	if screen := plain(a); !regexp.MustCompile(pattern).MatchString(screen) {
		t.Fatalf("no %q on the screen:\n%s", pattern, screen)
	}
}

func clickText(t *testing.T, a *app, text string) {
	t.Helper()
	for y, line := range a.screen() {
		if before, _, found := strings.Cut(ansi.Strip(line), text); found {
			a.Update(tea.MouseClickMsg{X: cells(before), Y: y, Button: tea.MouseLeft})
			return
		}
	}
	t.Fatalf("no %q to click:\n%s", text, plain(a))
}

func TestARigFoldsByKeyAndMouse(t *testing.T) {
	for _, view := range []string{"1j", "4"} {
		a := golem(t)
		typeKeys(a, view)
		expectRow(t, a, `▸ zombie.* 30 parts +starved`)
		expectNo(t, a, "bone1")
		typeKeys(a, "\rjj")
		expectRow(t, a, `›.*b1 .*bone1`)
		typeKeys(a, "o")
		expectRow(t, a, `›.*▸ zombie`)
		clickText(t, a, "▸")
		expect(t, a, "bone1")
		clickText(t, a, "▾")
		expectNo(t, a, "bone1")
	}
}

func TestASearchOrASelectionOpensTheRig(t *testing.T) {
	for _, view := range []string{"1", "4"} {
		a := golem(t)
		typeKeys(a, view+"/forearm\r")
		expectRow(t, a, `▾ zombie.*\n.*›.*└.*golem/left_forearm`)
		typeKeys(a, "o")
		expectRow(t, a, `▸ zombie`)
		typeKeys(a, "\x1b:select b29\r")
		expectRow(t, a, `bone28.*\n.*›.*bone29`)
	}
}

func TestSortingByBytesShowsARigsSum(t *testing.T) {
	a := golem(t)
	typeKeys(a, "ssssss")
	expectRow(t, a, `BYTES.*\n.*30 parts .*1\.5 KB.*\n.*cow .*900 B`)
	for n, want := range map[float64]string{999: "999 B", 1000: "1.0 KB", 999_400: "999 KB", 999_600: "1.0 MB"} {
		if got := byteSize(n); got != want {
			t.Errorf("%v is %q, want %q", n, got, want)
		}
	}
}

func TestAFoldedRigShowsItsFindingWhichOpensIt(t *testing.T) {
	a := start(sampleAt(t, "rig", 3*time.Second), 100, 30)
	expectRow(t, a, `›.*▸ .*12 parts.*rig-mismatch`)
	typeKeys(a, "5\r1")
	expectRow(t, a, `› *`+a.scene.findings[0].Entity+` [├└] `)
}

func TestPacketsByTick(t *testing.T) {
	goldenAtBothSizes(t, "ticks", "rig", 3*time.Second, "pk\rj")
	a := start(sampleAt(t, "rig", 3*time.Second), 80, 24)
	typeKeys(a, "p")
	if len(a.views[5].panes[0].(*packetsPane).rows) > 5*a.height {
		t.Error("packets far from the screen were fetched")
	}
	clickText(t, a, "▸")
	expectRow(t, a, `›.*▾ rig \d+: 12 transforms`)
	typeKeys(a, "jjo")
	expectRow(t, a, `›.*▸ rig`)
	// Every line is reached in turn, in both directions, across the ends of what is at hand.
	typeKeys(a, "e")
	var path []int
	for range 150 {
		typeKeys(a, "j")
		path = append(path, a.scene.conn.Ledger.Counters.Packets)
	}
	for i := len(path) - 1; i > 0; i-- {
		if at := a.scene.conn.Ledger.Counters.Packets; at != path[i] || at <= path[i-1] {
			t.Fatalf("back at packet %d, on the path %v", at, path)
		}
		typeKeys(a, "k")
	}
}

func TestAPartsPlotsComeFromItsModel(t *testing.T) {
	goldenAtBothSizes(t, "part", "rotation", 5*time.Second, "3")
	a := start(sampleAt(t, "ghost", 1300*time.Millisecond), 80, 24)
	typeKeys(a, ":select type == \"block_display\"\r3")
	e, _ := a.scene.selection()
	tr := a.scene.trace(e.ID)
	want := e.Display.To.Translation.Sub(e.Display.From.Translation).Len() / (float64(e.Display.Duration) / 20)
	if got := tr.samples[len(tr.samples)-1].Speed.Value; want == 0 || e.Speed.Value != 0 || got < want*0.99 || got > want*1.01 {
		t.Errorf("the speed is %v, want %v", got, want)
	}
	var arrivals []time.Duration
	for i := range tr.samples {
		if tr.transformed(i) {
			arrivals = append(arrivals, tr.moments[i].At.Truncate(100*time.Millisecond))
		}
	}
	if len(arrivals) != 1 || arrivals[0] != time.Second {
		t.Errorf("transforms arrived at %v", arrivals)
	}
	expect(t, a, fmt.Sprintf("model  moves %.2f blocks/s", want))
	expectRow(t, a, `(?s)blend .*shift .*wire  `)
	typeKeys(a, "xxxx")
	expect(t, a, " scale ")
}

func TestAFollowersAlternativesAreThoseOfTheReport(t *testing.T) {
	a := start(sampleAt(t, "follower", 6*time.Second), 80, 24)
	for _, view := range []string{"3", "5"} {
		typeKeys(a, view)
		expectRow(t, a, `as recorded +1.00 +0.28 +0.00.*\n.*teleport duration 0 +0.50 +0.14 +0.00 +0.28`)
	}
}

// BenchmarkTickKeys moves down the grouped packets of 10,000 displays, with the refetching that this takes.
func BenchmarkTickKeys(b *testing.B) {
	log := crowd.Crowd{Displays: 10_000, Length: 4 * time.Second}.Record(b)
	a := start(Options{Timeline: replay.NewTimeline(log, replay.Options{}), At: time.Second, Paused: true}, 200, 60)
	typeKeys(a, "6t\r")
	for b.Loop() {
		typeKeys(a, "j")
	}
}
