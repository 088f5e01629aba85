package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"ticktap/internal/app/report"
	"ticktap/internal/helper/hint"
	"ticktap/model/rule"
)

func rulesCommand() *cobra.Command {
	var names []string
	for _, r := range rule.All() {
		names = append(names, r.Name)
	}
	return &cobra.Command{
		Use:       "rules [RULE]",
		Short:     "List the faults that ticktap finds, or explain one",
		Example:   "  ticktap rules\n  ticktap rules parent-dropped",
		GroupID:   groupInspect,
		ValidArgs: names,
		Args: func(cmd *cobra.Command, args []string) error {
			return needs()(cmd, args[min(1, len(args)):])
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return report.WriteRules(cmd.OutOrStdout())
			}
			name := strings.ToLower(args[0])
			if r := rule.Named(name); r != nil {
				return report.WriteRule(cmd.OutOrStdout(), r)
			}
			return hint.With(fmt.Errorf("there is no rule %q", args[0]),
				fmt.Sprintf("the nearest is %s; 'ticktap rules' lists them all", strings.Join(nearest(name, names), " or ")))
		},
	}
}

// nearest returns the names that contain word, or else the one that takes the fewest edits.
func nearest(word string, names []string) []string {
	const shortestPart = 3 // a letter or two is part of almost any name
	var containing []string
	closest, least := "", math.MaxInt
	for _, name := range names {
		if len(word) >= shortestPart && strings.Contains(name, word) {
			containing = append(containing, name)
		}
		if n := edits(word, name); n < least {
			closest, least = name, n
		}
	}
	if len(containing) > 0 {
		return containing
	}
	return []string{closest}
}

// edits is the Levenshtein distance between a and b, in bytes.
func edits(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
