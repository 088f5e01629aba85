// Package recordings holds the sample recordings, one for each demo scene.
// They are rewritten by: go test ./recordings -update
package recordings

import (
	"embed"
	"fmt"
	"strings"

	"ticktap/internal/helper/hint"
)

// Prefix makes a path name a sample, as in "sample:village".
const Prefix = "sample:"

const extension = ".ttap"

//go:embed *.ttap
var files embed.FS

// Names lists the samples in alphabetical order.
func Names() []string {
	entries, _ := files.ReadDir(".") // the root of an embedded tree is always readable
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = strings.TrimSuffix(e.Name(), extension)
	}
	return names
}

// Read returns the named sample.
func Read(name string) ([]byte, error) {
	data, err := files.ReadFile(name + extension)
	if err != nil {
		return nil, hint.With(fmt.Errorf("there is no sample %q", name), "the samples are "+strings.Join(Names(), ", "))
	}
	return data, nil
}
