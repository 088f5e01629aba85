package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ticktap/internal/app/clip"
	"ticktap/internal/app/debugger"
	"ticktap/model"
	"ticktap/replay"
	"ticktap/tui"
)

func TestBundleProvesItself(t *testing.T) {
	rec, err := replay.Open("sample:faults")
	if err != nil {
		t.Fatal(err)
	}
	s := replay.NewSession(rec.Log, replay.Options{})
	if err := s.PlayTo(rec.Log.Horizon()); err != nil {
		t.Fatal(err)
	}
	conn, b := s.Connections()[0], bundler{rec.Log, t.TempDir()}
	findings := conn.Ledger.Findings()
	f := findings[len(findings)-1]
	for _, number := range []string{"-1", "-2"} {
		stem := filepath.Join(b.folder, f.Rule.Name+number)
		if said, err := b.save(tui.Excerpt{Conn: conn.ID, Finding: &f}); err != nil || !strings.Contains(said, stem) {
			t.Fatalf("%q, %v", said, err)
		}
		if text, err := os.ReadFile(stem + ".md"); err != nil || !strings.Contains(string(text), f.Rule.Name) {
			t.Errorf("the report: %v\n%s", err, text)
		}
		written, err := replay.Open(stem + ".ttap")
		if from, _ := clip.Around(f); err != nil || written.WindowStart() != from || from == rec.WindowStart() {
			t.Errorf("the clip should start at %v, unlike its original: %v", from, err)
		}
		if status := Main([]string{"check", stem + ".ttap", "--script", stem + ".ticktap"}); status != exitFailed {
			t.Errorf("the script exits with %d", status)
		}
	}
}

func TestBundleScriptOpensOnTheFault(t *testing.T) {
	for _, sample := range []string{"faults", "crates"} {
		rec, err := replay.Open("sample:" + sample)
		if err != nil {
			t.Fatal(err)
		}
		s := replay.NewSession(rec.Log, replay.Options{})
		if err := rec.Play(s); err != nil {
			t.Fatal(err)
		}
		for _, f := range s.Connections()[0].Ledger.Findings() {
			selected := model.Entity{ID: f.Entity}
			for stem, e := range map[string]tui.Excerpt{f.Rule.Name: {Conn: 1, Finding: &f}, "clip": {Conn: 1, At: f.At, Selected: selected}} {
				b := bundler{rec.Log, t.TempDir()}
				if _, err := b.save(e); err != nil {
					t.Fatal(err)
				}
				if d := runBundle(t, filepath.Join(b.folder, stem+"-1")); d.Session().Now() != f.At || d.Selected() != f.Entity || len(d.Breakpoints()) > 0 {
					t.Errorf("%s: at %v on %q, not at %v on %q", stem, d.Session().Now(), d.Selected(), f.At, f.Entity)
				}
			}
		}
	}
}

func runBundle(t *testing.T, stem string) *debugger.Debugger {
	script, err := os.ReadFile(stem + ".ticktap")
	if err != nil {
		t.Fatal(err)
	}
	rec, err := replay.Open(stem + ".ttap")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rec.Log.Close() })
	d := debugger.New(replay.NewTimeline(rec.Log, replay.Options{}), debugger.Options{Paused: true})
	if _, err := d.RunScript(string(script), io.Discard); err != nil {
		t.Fatal(err)
	}
	return d
}
