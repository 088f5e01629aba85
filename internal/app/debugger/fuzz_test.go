package debugger

import (
	"io"
	"strings"
	"testing"
)

// Scripts also reach the expression language and a client's settings.
func FuzzScript(f *testing.F) {
	for _, seed := range []string{
		"seek 1s\nstep 3\nback 2\nexpect corrections == 0 # why",
		"break entity.speed > 1\ncontinue\nprint entity.drawn",
		"select me\nfilter type == 'a#'\nexpect all(findings, #.count < 2)",
		"set delay=100ms\nspeed 2\nplay\nmark a\nquit",
		"step 9223372036854775807\nback 9223372036854775807\nseek +2562047h",
		"expect \u00a0",
		"select \u2003",
		"print map(1..9, # % 0)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		d := open(t, "rider")
		if _, err := d.RunScript(script, io.Discard); err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("the error names no line: %v", err)
		}
		if at := d.Session().Now(); at < 0 || at > d.Timeline().End() {
			t.Errorf("ended at %v", at)
		}
	})
}
