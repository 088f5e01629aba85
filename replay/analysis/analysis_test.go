package analysis_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ticktap/replay/analysis"
)

func fileOf(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestExpectHoldsFailsOrHasNoAnswer(t *testing.T) {
	cut := fileOf(t, "cut.jsonl", []byte(`{"t":0,"dir":"s2c","data":{"tick":1,"entities":[{"id":1,"pos":[1,2,3]}]}}`+"\n"+`{"t":9,"dir":"s2`))
	empty := fileOf(t, "empty.jsonl", []byte(`{"t":0,"dir":"s2c","data":{"ticktap":1}}`+"\n"))
	const holds, fails = "holds", "fails"
	for _, c := range []struct {
		path              string
		options           analysis.Options
		expectation, want string
	}{
		{"sample:ghost-fixed", analysis.Options{}, analysis.Healthy, holds},
		{"sample:ghost", analysis.Options{}, analysis.Healthy, fails},
		{"sample:ghost", analysis.Options{Ignore: []string{`type endsWith "_display"`}}, analysis.Healthy, holds},
		{"sample:ghost", analysis.Options{Ignore: []string{`type == "pig"`}}, analysis.Healthy, fails},
		{"sample:ghost", analysis.Options{}, "hard_snaps == 0", "can't tell hard_snaps"},
		{"sample:ghost", analysis.Options{}, "gosts == 0", "gosts"},
		{"sample:ghost", analysis.Options{}, "", "empty"},
		{empty, analysis.Options{}, analysis.Healthy, "nothing to judge"},
		{cut, analysis.Options{}, "packets == 1", "incomplete recording can't pass"},
		{cut, analysis.Options{AllowGaps: true}, "packets == 1", holds},
	} {
		result, err := analysis.Run(t.Context(), c.path, c.options)
		if err != nil {
			t.Fatal(err)
		}
		got := holds
		if err := result.Expect(c.expectation); errors.As(err, new(*analysis.Failure)) {
			got = fails
		} else if err != nil {
			got = err.Error()
		}
		if answered := c.want == holds || c.want == fails; answered && got != c.want || !strings.Contains(got, c.want) {
			t.Errorf("%+v: %s", c, got)
		}
	}
	if new(analysis.Result).Expect("true") == nil {
		t.Error("a result of nothing passes")
	}
}

func TestRunNamesWhatIsWrong(t *testing.T) {
	if _, err := analysis.Run(t.Context(), filepath.Join(t.TempDir(), "none.ttap"), analysis.Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
	for want, o := range map[string]analysis.Options{
		"its only one is --conn 1": {Conn: 9}, "nobody": {Client: "nobody"}, "rool": {Ignore: []string{"rool == 1"}},
	} {
		if _, err := analysis.Run(t.Context(), "sample:ghost", o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", o, err)
		}
	}
}

func TestFromAnotherModule(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// The checkout's own requirements stand in for 'go mod tidy', which would need the network.
	mod, modErr := os.ReadFile(filepath.Join(checkout, "go.mod"))
	sum, sumErr := os.ReadFile(filepath.Join(checkout, "go.sum"))
	own := strings.Replace(string(mod), "module ticktap", "module example.com/game", 1)
	dir := filepath.Dir(fileOf(t, "go.mod", fmt.Appendf(nil, "%s\nrequire ticktap v0.0.0\nreplace ticktap => %q\n", own, checkout)))
	if err := errors.Join(modErr, sumErr, os.WriteFile(filepath.Join(dir, "go.sum"), sum, 0o600), os.CopyFS(dir, os.DirFS("testdata/outside"))); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-v", ".")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: TestDoor") {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestWriteTextGivesTheReport(t *testing.T) {
	result, err := analysis.Run(t.Context(), "sample:ghost", analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := result.WriteText(&text); err != nil || !strings.Contains(text.String(), "1. warning ghost-replay at 0:03.000, entity 2") {
		t.Errorf("%v:\n%s", err, &text)
	}
}
