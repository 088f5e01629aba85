package query_test

import (
	"strings"
	"testing"

	"ticktap/internal/app/query"
	"ticktap/internal/app/verdict"
)

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{"corrections == 0", "ghosts + starved < 2 and not (packets > 1)", "all(findings, .count < 2)",
		`count("ghost-replay") == 0`, `segments[0].name matches "("`, "1 % packets == 1", "let a = 1..3; a[5] > 1", "ghost-replay == 0", "at > 1.5s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		var v verdict.Facts
		filter, err := query.Compile[verdict.Facts](source)
		if filter != nil { // a blank source gives none
			_, err = v.Judge(filter)
		}
		value, shown := query.CompileValue[query.Subject](source)
		if shown == nil {
			_, shown = value.Show(&query.Subject{})
		}
		for _, err := range []error{err, shown} {
			if err != nil && strings.Contains(err.Error(), "\n") {
				t.Errorf("the error takes several lines: %q", err)
			}
		}
	})
}
