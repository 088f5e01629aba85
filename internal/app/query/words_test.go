package query

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

func TestKindsAreThoseOfAllEvents(t *testing.T) {
	paths, _ := filepath.Glob("../../../model/event/*.go")
	var declared []string
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range regexp.MustCompile(`Kind\(\) string +\{ return "(\w+)"`).FindAllSubmatch(source, -1) {
			declared = append(declared, string(m[1]))
		}
	}
	if slices.Sort(declared); !slices.Equal(declared, kinds) {
		t.Errorf("the kinds are %v", declared)
	}
}
