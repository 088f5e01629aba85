package tui

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"ticktap/internal/app/pose"
	"ticktap/internal/dev/crowd"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/replay"
	"ticktap/replay/record"
)

func TestPoseScreens(t *testing.T) {
	goldenAtBothSizes(t, "pose", "rig", 0, "5\r")
	for name, keys := range map[string]string{"pose-eyes": "8e", "pose-ascii": "8"} {
		o := sampleAt(t, "ghost", 1200*time.Millisecond)
		o.ASCII = name == "pose-ascii"
		a := start(o, 80, 24)
		typeKeys(a, keys)
		golden(t, "testdata/"+name+"-80x24.txt", trimmed(strings.Split(a.View().Content, "\n")))
	}
}

// fixedStage is a world of boxes.
type fixedStage struct {
	fixedWorld
	solids []model.Solid
}

func (w fixedStage) Solids(dst []model.Solid) []model.Solid   { return append(dst, w.solids...) }
func (fixedStage) Blend(string) (from, to model.Box, ok bool) { return from, to, false }
func (fixedStage) Eyes() (at, ahead event.Vec, ok bool)       { return at, ahead, false }

func startWithBoxes(tb testing.TB, width, height int, boxes ...model.Box) *app {
	tb.Helper()
	var w fixedStage
	for i, box := range boxes {
		id := fmt.Sprint("box", i)
		w.entities = append(w.entities, model.Entity{ID: id, Type: "block_display", Drawn: model.At(box.Corner)})
		w.solids = append(w.solids, model.Solid{ID: id, Box: box, Origin: box.Corner, Display: true})
	}
	a := startWith(tb, w.fixedWorld, width, height)
	w.fixedWorld = a.scene.conn.World.(fixedWorld)
	a.scene.conn.World = w
	typeKeys(a, "8")
	return a
}

func cube(x, y, z float64) model.Box { return model.Upright(event.Vec{x, y, z}, 1, 1) }

func outlineOf(t *testing.T, a *app, i int) pose.Outline {
	t.Helper()
	a.View()
	p := a.pose
	around, shows := p.lens.Outline(&p.world.Solids[i], p.sheet.width, p.sheet.height)
	if !shows {
		t.Fatalf("box %d is out of view:\n%s", i, plain(a))
	}
	return around
}

func TestAClickSelectsAndADragDoesNot(t *testing.T) {
	a := startWithBoxes(t, 80, 24, cube(0, 0, 0), cube(2, 0, 0))
	around := outlineOf(t, a, 1)
	at := tea.Mouse{X: 1 + int(around.Low.X+around.High.X)/4, Y: 3 + int(around.Low.Y+around.High.Y)/8, Button: tea.MouseLeft}
	drag := func(button tea.MouseButton, columns int) {
		a.Update(tea.MouseClickMsg{X: at.X, Y: at.Y, Button: button})
		a.Update(tea.MouseMotionMsg{X: at.X + columns, Y: at.Y, Button: button})
		a.Update(tea.MouseReleaseMsg{X: at.X + columns, Y: at.Y, Button: button})
	}
	yaw := a.pose.camera.Yaw
	if drag(tea.MouseLeft, 5); a.pose.camera.Yaw != yaw+5*dragTurn || a.debug.Selected() != "" {
		t.Errorf("a drag left yaw %v and selected %q", a.pose.camera.Yaw, a.debug.Selected())
	}
	drag(tea.MouseLeft, -5)
	if drag(tea.MouseLeft, 0); outlineOf(t, a, 1) != around {
		t.Error("choosing another part of the rig moved the camera")
	}
	expect(t, a, "[box1]")
	drag(tea.MouseRight, 10)
	if moved := outlineOf(t, a, 1).Low.X - around.Low.X; math.Abs(moved-20) > 4 {
		t.Errorf("a pan of 20 dots moved the box by %v", moved)
	}
	expect(t, a, "free")
}

func TestZoomingInLeadsToTheSelection(t *testing.T) {
	a := startWithBoxes(t, 80, 24, cube(0, 0, 0), cube(40, 0, 0))
	typeKeys(a, "a"+strings.Repeat("+", 7))
	if around := outlineOf(t, a, 0); around.High.X-around.Low.X < 10 {
		t.Errorf("the box is at %v", around)
	}
}

func TestASquareStaysSquareInAnyCell(t *testing.T) {
	for _, cellHeight := range []int{16, 20, 26} {
		a := startWithBoxes(t, 120, 50, model.Box{Edges: [3]event.Vec{{1}, {0, 1}}})
		a.Update(uv.CellSizeEvent{Width: 10, Height: cellHeight})
		typeKeys(a, "v")
		around := outlineOf(t, a, 0)
		left, top := a.pose.sheet.dot(around.Low)
		right, bottom := a.pose.sheet.dot(around.High)
		if shape := float64(right-left) * 10 / 2 / (float64((bottom-top)*cellHeight) / 4); math.Abs(shape-1) > 0.02 {
			t.Errorf("in cells of 10×%d it is %.2f times as wide as high", cellHeight, shape)
		}
	}
}

func TestAnyBoxFitsEveryScreen(t *testing.T) {
	boxes := []model.Box{{}, cube(1e300, 0, 0), model.Upright(event.Vec{}, 1e30, 1e-30), model.Upright(event.Vec{}, 1e200, 1e200)}
	for i := range 8 {
		boxes = append(boxes, cube(float64(i), 0, 0))
	}
	a := startWithBoxes(t, 80, 24, boxes...)
	for _, key := range "aJJJfx+vvJxl" {
		typeKeys(a, string(key))
		for _, size := range [][2]int{{minWidth, minHeight}, {wideWidth, 30}} {
			a.theme.ascii = !a.theme.ascii
			a.Update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
			expectExactSize(t, a)
		}
	}
}

func TestAnEmptyPoseViewSaysWhy(t *testing.T) {
	expect(t, startWithBoxes(t, 80, 24), "No entities at this moment")
	a := startWithBoxes(t, 80, 24, cube(0, 0, 0))
	typeKeys(a, "e")
	expect(t, a, "hasn't told where the player is")
	typeKeys(a, "e/zzz\r")
	expect(t, a, "Nothing matches")
}

func TestEnterOnADisplaysFindingFramesIt(t *testing.T) {
	a := start(sampleAt(t, "rig", 0), 80, 24)
	typeKeys(a, "8e5\r")
	f := a.scene.findings[0]
	expect(t, a, "follow", "▲ "+f.Rule.Name)
	if a.view.name != "Pose" || a.pose.world.Selected().ID != f.Entity {
		t.Fatalf("the view is %s, on %s", a.view.name, a.scene.selected)
	}
	if !strings.Contains(a.View().Content, a.theme.warning.bold().start+"[▲ ") {
		t.Error("the culprit hasn't its finding's colour")
	}
	for i, solid := range a.pose.world.Solids {
		if solid.Display {
			outlineOf(t, a, i)
		}
	}
}

func TestABoxMovesBetweenTicks(t *testing.T) {
	a := start(sampleAt(t, "rig", 3*time.Second), 80, 24)
	typeKeys(a, "8[[[[ ")
	seen := map[model.Box]bool{}
	for i := range 6 { // 5 frames at a tenth of the speed are a third of a tick
		a.Update(frameMsg(time.Unix(1, 0).Add(time.Duration(i) * frameTime)))
		a.View()
		seen[a.pose.world.Selected().Box] = true
	}
	if len(seen) != 6 || a.scene.now > 3050*time.Millisecond {
		t.Errorf("%d poses by %v", len(seen), a.scene.now)
	}
}

func TestAFlatGameLiesAsOnTheMapWithItsHeadings(t *testing.T) {
	records := []record.Record{{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})}}
	for i, text := range []string{`{"ticktap":1,"tick_rate":20}`, `{"tick":1,"entities":[{"id":"a","pos":[0,0],"rot":[0,0,0.7071068,0.7071068]},{"id":"b","pos":[9,5]}]}`, `{"tick":20}`} {
		records = append(records, record.Record{Time: time.Duration(i) * time.Second, Conn: 1, Kind: record.Text, Dir: record.ToClient, Data: []byte(text)})
	}
	a := start(fileOf(t, records...), 80, 24)
	typeKeys(a, "n8")
	if first, second := outlineOf(t, a, 0), outlineOf(t, a, 1); first.High.X > second.Low.X || first.High.Y > second.Low.Y {
		t.Errorf("b is at %v, not right of and below %v", second, first)
	}
	if heading := a.pose.world.Solids[0].Heading; heading.Sub(event.Vec{0, 0, 1}).Len() > 1e-6 {
		t.Errorf("a quarter turn faces %v", heading)
	}
	typeKeys(a, "e")
	expect(t, a, "A flat game")
	typeKeys(a, "2")
	lines := a.screen()
	for i, line := range lines[3:] {
		if before, _, found := strings.Cut(ansi.Strip(line), "["); found {
			if below := []rune(ansi.Strip(lines[i+4]))[cells(before)+1]; below != '⡇' && below != '⢸' {
				t.Errorf("no heading leads down:\n%s", plain(a))
			}
			return
		}
	}
	t.Errorf("no selection on the map:\n%s", plain(a))
}

// BenchmarkPose works out and draws a frame of 2,000 boxes at 200×60.
func BenchmarkPose(b *testing.B) {
	log := crowd.Crowd{Displays: 2000, Length: 3 * time.Second}.Record(b)
	var pile []model.Box
	for i := range 2000 {
		sin, cos := math.Sincos(float64(i))
		pile = append(pile, cube(2*sin*float64(i%7)/7, float64(i%11)/5, 2*cos*float64(i%7)/7))
	}
	field := func() *app {
		return start(Options{Timeline: replay.NewTimeline(log, replay.Options{}), At: 2 * time.Second, Paused: true}, 200, 60)
	}
	heap := func() *app { return startWithBoxes(b, 200, 60, pile...) }
	for _, c := range []struct {
		name, keys string
		start      func() *app
	}{{"field", "8a", field}, {"field-all-edges", "8ax", field}, {"close", "8f", field}, {"heap", "a", heap}, {"heap-all-edges", "ax", heap}} {
		b.Run(c.name, func(b *testing.B) {
			a := c.start()
			typeKeys(a, c.keys)
			for b.Loop() {
				a.refresh()
				a.View()
			}
		})
	}
}
