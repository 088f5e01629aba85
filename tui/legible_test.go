package tui

import (
	"math"
	"strings"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"ticktap/internal/app/debugger"
	"ticktap/model"
	"ticktap/model/event"
)

func TestCellsAgreesWithTheUnicodeTables(t *testing.T) {
	styled := newTheme(true, false).accent.Render
	texts := []string{"", styled("a") + "⠶─", "e\u0301", "◻\ufe0f", styled("村人"), "\x1b[2Jm", "\xff"}
	for r := range rune(0x3000) {
		texts = append(texts, "a"+string(r))
	}
	for _, text := range texts {
		if cells(text) != ansi.StringWidth(text) {
			t.Errorf("%q takes %d cells, not %d", text, ansi.StringWidth(text), cells(text))
		}
	}
}

func TestWrapKeepsASignWithItsNumber(t *testing.T) {
	for width := 8; width < 24; width++ {
		if lines := strings.Join(wrap("[12.5, -60.25, -3.5] --map", width), "\n"); strings.Contains(lines, "-\n") {
			t.Errorf("at %d:\n%s", width, lines)
		}
	}
}

func TestTheMapWritesNamesInAnyScript(t *testing.T) {
	a := startWith(t, fixedWorld{entities: []model.Entity{
		{ID: "1", Label: "Zoë", Drawn: model.At(event.Vec{0, 0, 0})},
		{ID: "2", Label: "村人", Drawn: model.At(event.Vec{5, 0, 5})},
	}}, 80, 24)
	typeKeys(a, "2")
	expect(t, a, "Zoë", "村人")
	expectExactSize(t, a)
}

func TestAFilterTakesAllOfAnEntityOffTheMap(t *testing.T) {
	a := start(sampleAt(t, "faults", 6900*time.Millisecond), 200, 60)
	marks := func() int {
		return strings.Count(plain(a), string(modelMark)) + strings.Count(plain(a), string(correctedMark))
	}
	const inLegend = 2
	if typeKeys(a, "2"); marks() == inLegend {
		t.Fatal("there is nothing to hide")
	}
	if typeKeys(a, `:filter type == "horse"`+"\r"); marks() != inLegend {
		t.Error(plain(a))
	}
}

func TestASCIIModeNamesTheRightKeysAndMarks(t *testing.T) {
	o := sampleAt(t, "faults", 7*time.Second)
	o.ASCII = true
	a := start(o, 200, 60)
	for _, want := range []string{"h l seek", "o predicted", "@ model", "0deg"} {
		if screen := ansi.Strip(a.View().Content); !strings.Contains(screen, want) {
			t.Errorf("no %q in\n%s", want, screen)
		}
	}
}

func TestPrintTakesTheHighlightedEntity(t *testing.T) {
	a := start(sampleAt(t, "village", time.Second), 80, 24)
	typeKeys(a, ":print label\r")
	expect(t, a, "› Walker")
}

func TestRigidBodyCorrectionsAreExplained(t *testing.T) {
	a := start(sampleAt(t, "crates", 8*time.Second), 80, 24)
	typeKeys(a, "7")
	expect(t, a, "Only rigid-body corrections")
}

func TestFieldsKeepEachNumberWhole(t *testing.T) {
	p := &payloadPane{theme: newTheme(true, false)}
	lines := p.fields(&debugger.Packet{Events: []debugger.Event{{Event: &event.Sync{Pos: event.Vec{-1.2345678901234567, -60, 3}}}}}, 35)
	if text := trimmed(lines); !strings.Contains(text, "-1.2345678901234567") || !strings.Contains(text, "-60") {
		t.Error(text)
	}
}

func TestABreakpointShowsItsCorrection(t *testing.T) {
	a := start(sampleAt(t, "faults", time.Second), 100, 30)
	typeKeys(a, `brule == "correction"`+"\rr")
	for a.debug.Busy() {
		a.Update(frameMsg{})
	}
	expect(t, a, "│ 1   ", "["+string(correctedMark))
}

// The ratios are WCAG's: 4.5 for text, and 3 for lines and dots.
func TestALightTerminalHasEnoughContrast(t *testing.T) {
	light := newTheme(false, false)
	for least, pens := range map[float64][]pen{
		4.5: {light.dim, light.accent, light.good, light.warning, light.bad, light.wire, light.drawn, light.predicted},
		3:   {light.faint, light.trail},
	} {
		for _, p := range pens {
			screen := uv.NewScreenBuffer(1, 1)
			uv.NewStyledString(p.Render("x")).Draw(screen, screen.Bounds())
			r, g, b, _ := screen.CellAt(0, 0).Style.Fg.RGBA()
			linear := func(v uint32) float64 { return math.Pow((float64(v)/0xffff+0.055)/1.055, 2.4) }
			if ratio := 1.05 / (0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05); ratio < least {
				t.Errorf("%q has a contrast of %.1f on white", p.start, ratio)
			}
		}
	}
}
