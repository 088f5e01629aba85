package tui

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"ticktap/internal/dev/ansisvg"
	"ticktap/replay"
	"ticktap/replay/ttap"
)

var update = flag.Bool("update", false, "rewrite the golden screens and the README's screenshot")

func trimmed(lines []string) string {
	for i, line := range lines {
		lines[i] = strings.TrimRight(ansi.Strip(line), " ")
	}
	return strings.Join(lines, "\n") + "\n"
}

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || got != string(want) {
		t.Errorf("the screen differs from %s (%v); -update rewrites it:\n%.20000s", path, err, got)
	}
}

// goldenAtBothSizes shows a sample at a moment, presses keys, and compares the screens.
func goldenAtBothSizes(t *testing.T, name, sample string, at time.Duration, keys string) {
	for _, size := range [][2]int{{80, 24}, {200, 60}} {
		a := start(sampleAt(t, sample, at), size[0], size[1])
		typeKeys(a, keys)
		golden(t, fmt.Sprintf("testdata/%s-%dx%d.txt", name, size[0], size[1]), plain(a))
	}
}

func TestHelpScreen(t *testing.T) { goldenAtBothSizes(t, "help", "village", 0, "?") }

func TestWaitingScreen(t *testing.T) {
	o := Options{Timeline: replay.NewTimeline(ttap.NewMemory(), replay.Options{}), Title: "localhost:25565", Join: "127.0.0.1:25566", File: "play.ttap"}
	golden(t, "testdata/waiting-80x24.txt", plain(start(o, 80, 24)))
}

func TestReadmeScreenshot(t *testing.T) {
	const width, height = 124, 36
	s := New(sampleAt(t, "faults", 6800*time.Millisecond))
	if err := s.Debugger().Settle(); err != nil {
		t.Fatal(err)
	}
	golden(t, "../docs/screenshot.svg", ansisvg.Draw(s.Draw(width, height), width, height))
}
