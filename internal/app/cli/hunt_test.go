package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestHuntInTheManual runs the page's commands. Each must print the lines shown under it, and fail if it shows a FAIL.
func TestHuntInTheManual(t *testing.T) {
	page, err := os.ReadFile("../../../docs/hunt.md")
	if err != nil {
		t.Fatal(err)
	}
	var script []byte
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllSubmatch(page, -1) {
		for _, step := range strings.Split(string(block[1]), "$ ")[1:] {
			lines := strings.Split(strings.TrimSpace(step), "\n")
			script = fmt.Appendf(script, "exits %d %s\n", strings.Count(step, "FAIL"), lines[0])
			for _, shown := range lines[1:] {
				script = fmt.Appendf(script, "stdout '%s'\n", strings.ReplaceAll(regexp.QuoteMeta(shown), " ", `\s+`))
			}
		}
	}
	path := filepath.Join(t.TempDir(), "hunt.txtar")
	if err := os.WriteFile(path, script, 0o600); err != nil || strings.Count(string(script), "exits") < 8 {
		t.Fatalf("%v; the script is\n%s", err, script)
	}
	testscript.Run(t, testscript.Params{Files: []string{path}, Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits}})
}
