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

func TestFiveMinutePaths(t *testing.T) {
	for _, name := range []string{"minecraft", "websocket", "engines", "bug-reports"} {
		t.Run(name, func(t *testing.T) {
			page, err := os.ReadFile("../../../docs/" + name + ".md")
			path := regexp.MustCompile(`(?s)\n## Five minutes\n.*?\n## `).Find(page)
			if err != nil || path == nil {
				t.Fatalf("the page has no such path: %v", err)
			}
			followPath(t, path)
		})
	}
}

// followPath runs a page's commands. Each must print the lines shown under it, and fail if it shows a FAIL.
func followPath(t *testing.T, page []byte) {
	t.Helper()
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
	path := filepath.Join(t.TempDir(), "path.txtar")
	if err := os.WriteFile(path, script, 0o600); err != nil || strings.Count(string(script), "exits") < 3 {
		t.Fatalf("%v; the script is\n%s", err, script)
	}
	testscript.Run(t, testscript.Params{Files: []string{path}, Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits}})
}
