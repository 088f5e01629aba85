package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ticktap/internal/app/bundle"
	"ticktap/internal/app/clip"
	"ticktap/replay"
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
	conn, b := s.Connections()[0], bundle.Writer{Log: rec.Log, Folder: t.TempDir()}
	findings := conn.Ledger.Findings()
	f := findings[len(findings)-1]
	for _, number := range []string{"-1", "-2"} {
		stem := filepath.Join(b.Folder, f.Rule.Name+number)
		if said, err := b.Save(t.Context(), bundle.Excerpt{Conn: conn.ID, Finding: &f}); err != nil || !strings.Contains(said, stem) {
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
