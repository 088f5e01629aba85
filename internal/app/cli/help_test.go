package cli

import (
	"strings"
	"testing"
)

func TestEveryCommandHasExamplesWithItsOwnFlags(t *testing.T) {
	for _, cmd := range rootCommand().Commands() {
		if !strings.Contains(cmd.Example, "ticktap "+cmd.Name()) {
			t.Errorf("%s has no example", cmd.Name())
		}
		for line := range strings.Lines(cmd.Example) {
			own, _, _ := strings.Cut(line, " -- ")
			for word := range strings.FieldsSeq(own) {
				if name, isFlag := strings.CutPrefix(word, "--"); isFlag && strings.Contains(own, "ticktap "+cmd.Name()) && cmd.Flag(name) == nil {
					t.Errorf("an example of %s has the unknown flag %s", cmd.Name(), word)
				}
			}
		}
	}
}
