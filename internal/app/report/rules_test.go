package report

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"ticktap/model/rule"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

const manualOpening = `<!-- Written from model/rule by: go test ./internal/app/report -update -->

# Rules

Every finding names one of these rules. ` + "`ticktap rules RULE`" + ` prints a rule's whole page: when it fires, what
it leaves alone, which versions have the fault, and the fix. A finding may be milder or graver than its rule's usual severity.

| Rule | Severity | The player sees |
|---|---|---|
`

func TestManualIsCurrent(t *testing.T) {
	const path = "../../../docs/rules.md"
	markdown := strings.NewReplacer("\n", "\n\n", "|", `\|`, "<", `\<`, "*", `\*`).Replace
	want := manualOpening
	for _, r := range rule.All() {
		want += fmt.Sprintf("| `%s` | %s | %s |\n", r.Name, r.Severity, markdown(r.Sees))
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s is out of date (%v); -update rewrites it", path, err)
	}
}
