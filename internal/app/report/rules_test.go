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

Every finding names one of these rules. ` + "`ticktap rules`" + ` lists them, and ` + "`ticktap rules RULE`" + ` prints one's page.
A Minecraft version is the client's, whatever the server runs. A finding may be milder or graver than
its rule's usual severity, where the page says so.

| Rule | Severity | The player sees |
|---|---|---|
`

func TestManualIsCurrent(t *testing.T) {
	const path = "../../../docs/rules.md"
	markdown := strings.NewReplacer("\n", "\n\n", "|", `\|`, "<", `\<`, "*", `\*`).Replace
	var table, pages strings.Builder
	for _, r := range rule.All() {
		fmt.Fprintf(&table, "| [`%s`](#%[1]s) | %s | %s |\n", r.Name, r.Severity, markdown(r.Sees))
		fmt.Fprintf(&pages, "\n## %s\n", r.Name)
		for _, s := range explain(r) {
			fmt.Fprintf(&pages, "\n**%s:** %s\n", s.heading, markdown(s.text))
		}
	}
	want := manualOpening + table.String() + pages.String()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s is out of date (%v); -update rewrites it", path, err)
	}
}
