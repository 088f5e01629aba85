package bundle

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ticktap/internal/dev/plant"
	"ticktap/internal/dev/testlog"
	"ticktap/model"
	"ticktap/replay"
	"ticktap/replay/record"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// unpacked returns all that the bundle called stem says, once it has checked that the zip holds the same.
func unpacked(t *testing.T, stem string) (all []byte) {
	t.Helper()
	archive, err := zip.OpenReader(stem + ".zip")
	must(t, err)
	defer archive.Close()
	want := []string{".ttap", ".md", ".ticktap"}
	if _, err := os.Stat(stem + ".gif"); err == nil { // what its pixels say is for the film's own test
		want = append(want, ".gif")
	}
	if len(archive.File) != len(want) {
		t.Errorf("the zip has %d files", len(archive.File))
	}
	for _, suffix := range want {
		beside, err := os.ReadFile(stem + suffix)
		must(t, err)
		if inside, err := fs.ReadFile(archive, filepath.Base(stem)+suffix); err != nil || !bytes.Equal(inside, beside) {
			t.Errorf("the zip's %s differs: %v", suffix, err)
		}
		all = append(all, beside...)
	}
	rec, err := replay.Open(stem + ".ttap")
	must(t, err)
	defer rec.Log.Close()
	must(t, rec.Log.Each(func(r *record.Record) error { all = append(all, r.Data...); return nil }))
	return all
}

func TestNoPlantedStringReachesABundle(t *testing.T) {
	const marker = "qzmarker"
	for name, records := range plant.Recordings(t, marker) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			log := testlog.Of(t, records)
			o, err := replay.Options{}.For(log)
			must(t, err)
			s := replay.NewSession(log, o)
			must(t, s.PlayTo(log.Horizon()))
			aboutEntities := 0
			for _, f := range s.Findings() {
				_, placed := s.Connection(f.Conn).World.Entity(f.Entity)
				if placed {
					aboutEntities++
				}
				for topic, e := range map[string]Excerpt{f.Rule.Name: {Finding: &f.Finding}, "clip": {At: f.At, Selected: model.Entity{ID: f.Entity}}} {
					e.Conn, e.Options = f.Conn, o
					b := Writer{Log: log, Folder: t.TempDir()}
					said, err := b.Save(t.Context(), e)
					must(t, err)
					stem := filepath.Join(b.Folder, topic+"-1")
					if !strings.Contains(said, stem+".zip") || bytes.Contains(append(unpacked(t, stem), said...), []byte(marker)) {
						t.Errorf("%s has the marker, or isn't named in %q", stem, said)
					}
					if _, err := os.Stat(stem + ".gif"); (err == nil) != strings.Contains(said, "a film") {
						t.Errorf("%q, but %v", said, err)
					}
					if d := runBundle(t, stem); placed && (d.Session().Now() != f.At || d.Selected() == "") {
						t.Errorf("%s: the script ends at %v on %q, not at %v", topic, d.Session().Now(), d.Selected(), f.At)
					}
				}
			}
			if aboutEntities == 0 {
				t.Error("no finding names an entity")
			}
		})
	}
}

func TestABundleSparesAZipOfItsName(t *testing.T) {
	rec, err := replay.Open("sample:ghost")
	must(t, err)
	b := Writer{Log: rec.Log, Folder: t.TempDir()}
	must(t, os.WriteFile(filepath.Join(b.Folder, "clip-1.zip"), nil, 0o600))
	if said, err := b.Save(t.Context(), Excerpt{Conn: 1}); err != nil || !strings.Contains(said, "clip-2.zip") {
		t.Errorf("%q, %v", said, err)
	}
}
