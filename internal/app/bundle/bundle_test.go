package bundle

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"ticktap/internal/app/debugger"
	"ticktap/model"
	"ticktap/replay"
)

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
			for stem, e := range map[string]Excerpt{f.Rule.Name: {Conn: 1, Finding: &f}, "clip": {Conn: 1, At: f.At, Selected: selected}} {
				b := Writer{Log: rec.Log, Folder: t.TempDir()}
				if _, err := b.Save(t.Context(), e); err != nil {
					t.Fatal(err)
				}
				if _, err := os.Stat(filepath.Join(b.Folder, stem+"-1.gif")); err != nil {
					t.Error(err)
				}
				if d := runBundle(t, filepath.Join(b.Folder, stem+"-1")); d.Session().Now() != f.At || d.Selected() != f.Entity || len(d.Breakpoints()) > 0 {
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
