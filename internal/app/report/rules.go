package report

import (
	"fmt"
	"io"
	"strings"

	"ticktap/model/rule"
)

// WriteRules writes a table of all the rules.
func WriteRules(w io.Writer) error {
	var p page
	all, width := rule.All(), 0
	for _, r := range all {
		width = max(width, len(r.Name))
	}
	row := func(name, severity, sees string) { p.line(fmt.Sprintf("%-*s  %-8s  ", width, name, severity), sees) }
	row("rule", "severity", "the player sees")
	for _, r := range all {
		row(r.Name, r.Severity.String(), r.Sees)
	}
	p.gap()
	p.line("", "'ticktap rules RULE' explains one.")
	return p.writeTo(w)
}

// WriteRule writes one rule's page.
func WriteRule(w io.Writer, r *rule.Rule) error {
	var p page
	p.line("", fmt.Sprintf("%s (%s)", r.Name, r.Severity))
	for _, s := range explain(r) {
		p.gap()
		p.line("", s.heading)
		for i, paragraph := range strings.Split(s.text, "\n") {
			if i > 0 {
				p.gap()
			}
			p.line("  ", paragraph)
		}
	}
	return p.writeTo(w)
}

type section struct{ heading, text string }

// explain returns a rule's page, for the terminal and the manual alike.
func explain(r *rule.Rule) []section {
	return []section{
		{"The player sees", r.Sees},
		{"Condition", r.Cause},
		{"Not raised by", r.Harmless},
		{"Applies to", r.Applies() + "."},
		{"Certainty", r.Certainty.Meaning()},
		{"Fix", r.Fix},
	}
}
