package verdict

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"ticktap/model"
	"ticktap/model/rule"
)

var update = flag.Bool("update", false, "rewrite the table of limits in the manual")

func codes(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "`" + strings.Join(names, "`, `") + "`"
}

func TestTheManualHasTheTableOfLimits(t *testing.T) {
	const path, start, end = "../../../docs/limits.md", "<!-- limits -->\n", "<!-- end -->"
	var table strings.Builder
	table.WriteString("| Unknown because | Class | Counters | Rules |\n|---|---|---|---|\n")
	for _, s := range model.Limits() {
		if s.Class == model.Foreign {
			continue // the page says this in one sentence
		}
		counters, rules := codes(s.Counters), codes(s.Rules)
		if s.All {
			counters, rules = "All but `packets` and `undecoded`", "All about the game"
		}
		fmt.Fprintf(&table, "| %s | %s | %s | %s |\n", s.Why, []string{"hidden", "absent"}[s.Class], counters, rules)
	}
	manual, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(manual), start)
	have, after, _ := strings.Cut(rest, end)
	if *update {
		if err := os.WriteFile(path, []byte(before+start+table.String()+end+after), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if have != table.String() {
		t.Errorf("the manual differs, and -update rewrites it:\n%s", &table)
	}
}

func TestLimitsNameOnlyWhatExists(t *testing.T) {
	for i, s := range model.Limits() {
		if s.Why == "" || !s.All && len(s.Counters)+len(s.Rules) == 0 {
			t.Errorf("limit %d says nothing", i)
		}
		for _, name := range s.Rules {
			if rule.Named(name) == nil {
				t.Errorf("there is no rule %q", name)
			}
		}
		for _, name := range s.Counters {
			if !slices.Contains((model.Counters{}).List(), model.Counter{Name: name}) {
				t.Errorf("there is no counter %q", name)
			}
		}
	}
}
