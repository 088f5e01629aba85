package cli

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const readme = "../../../README.md"

// manual returns the text of the README and of each page, by path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("../../../docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, filepath.FromSlash(readme)) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

func TestManualNamesEveryCommandAndFlag(t *testing.T) {
	text := strings.Join(slices.Collect(maps.Values(manual(t))), "\n")
	flag := regexp.MustCompile(`--[a-z][a-z-]*`)
	documented := flag.FindAllString(text, -1)
	for _, cmd := range rootCommand().Commands() {
		if !regexp.MustCompile("`" + cmd.Name() + "[ `]").MatchString(text) {
			t.Errorf("the manual lacks the command %s", cmd.Name())
		}
		for _, name := range flag.FindAllString(cmd.Flags().FlagUsages(), -1) {
			if !slices.Contains(documented, name) {
				t.Errorf("the manual lacks %s %s", cmd.Name(), name)
			}
		}
	}
}

func TestManualUsesOnlyRealFlags(t *testing.T) {
	// An example ends with its clause, or at a comment, a pipe, or the command that the tap is to run.
	example := regexp.MustCompile("ticktap ([a-z]+) (.*?)(?: -- |[,.] |[#|`\n])")
	flag := regexp.MustCompile(`--([a-z][a-z-]*)`)
	for path, text := range manual(t) {
		for _, call := range example.FindAllStringSubmatch(text, -1) {
			cmd, _, err := rootCommand().Find(call[1:2])
			if err != nil {
				continue // a sentence about ticktap
			}
			cmd.InitDefaultHelpFlag()
			for _, name := range flag.FindAllStringSubmatch(call[2], -1) {
				if cmd.Flag(name[1]) == nil {
					t.Errorf("%s: %s has no flag %s", path, cmd.Name(), name[0])
				}
			}
		}
	}
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

func TestManualLinksResolve(t *testing.T) {
	pages := manual(t)
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`) // with a colon, it leaves the tree
	for path, text := range pages {
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(pages[filepath.FromSlash(readme)], "(docs/"+name) {
			t.Errorf("the README has no link to %s", name)
		}
		for _, parts := range link.FindAllStringSubmatch(text, -1) {
			target, anchor := path, parts[2]
			if parts[1] != "" {
				target = filepath.Join(filepath.Dir(path), parts[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s: %s has no heading for #%s", path, target, anchor)
			}
		}
	}
}
