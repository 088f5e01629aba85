package tune

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ticktap/internal/dev/testenv"
	"ticktap/recordings"
	"ticktap/replay"
)

// agreesWithReport fails if tune has no word for a finding that blames a setting. It returns how many there are.
func agreesWithReport(t *testing.T, path string) (blamed int) {
	rec, err := replay.Open(path)
	if err != nil {
		return 0 // some are broken on purpose
	}
	defer rec.Log.Close()
	o, err := replay.Options{}.For(rec.Log)
	s := replay.NewSession(rec.Log, o)
	if err != nil || rec.Play(s) != nil {
		return 0
	}
	findings := slices.DeleteFunc(s.Findings(), func(f replay.NumberedFinding) bool { return f.Blame != "setting" })
	if len(findings) == 0 {
		return 0
	}
	r, err := Job{Log: rec.Log, Options: o, Progress: func(float64) {}}.Run(t.Context())
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	var text strings.Builder
	if err := r.WriteText(&text); err != nil || strings.Contains(text.String(), "Nothing to tune") || len(r.Blamed) != len(findings) {
		t.Errorf("%s: %s, but tune says %s (%v)", path, findings[0].Message, &text, err)
	}
	return len(findings)
}

func TestThereIsSomethingToTuneWhereASampleBlamesASetting(t *testing.T) {
	blamed := 0
	for _, name := range recordings.Names() {
		blamed += agreesWithReport(t, "sample:"+name)
	}
	if blamed == 0 {
		t.Error("no sample blames a setting")
	}
}

func TestThereIsSomethingToTuneWhereACaptureBlamesASetting(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "cases"), "*", "*"))
	blamed := 0
	for _, path := range paths {
		blamed += agreesWithReport(t, unpacked(t, path))
	}
	if blamed == 0 {
		t.Error("no capture blames a setting")
	}
}

func unpacked(t *testing.T, path string) string {
	name, packed := strings.CutSuffix(filepath.Base(path), ".gz")
	if !packed {
		return path
	}
	data, err := os.ReadFile(path)
	var r io.Reader
	if err == nil {
		r, err = gzip.NewReader(bytes.NewReader(data))
	}
	if err == nil {
		data, err = io.ReadAll(r)
	}
	if path = filepath.Join(t.TempDir(), name); err == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestASettingThatNoSweepTriesIsStillTold(t *testing.T) {
	r := Result{Conn: 1, Blamed: []Blamed{{4, 2, "pig 7 stops and goes", "Move it more often."}}}
	var text strings.Builder
	if err := r.WriteText(&text); err != nil || strings.Contains(text.String(), "Nothing") {
		t.Fatal(&text, err)
	}
	for _, want := range []string{"Finding 4", "Move it more often.", "--conn 2"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in %s", want, &text)
		}
	}
}
