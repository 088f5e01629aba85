// Package rule names and explains everything that ticktap can find.
package rule

// Severity ranks a finding.
type Severity uint8

// The severities, from least to most serious.
const (
	Info Severity = iota
	Warning
	Error
)

// String returns "info", "warning" or "error".
func (s Severity) String() string { return [...]string{"info", "warning", "error"}[s] }

// MarshalText implements [encoding.TextMarshaler].
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Certainty says how far a rule can be trusted.
type Certainty string

// The degrees of certainty.
const (
	// Exact rules read the fault off the wire.
	Exact Certainty = "exact"
	// Modelled rules follow from recomputing the client.
	Modelled Certainty = "modelled"
	// Heuristic rules guess at an intent that the wire doesn't state.
	Heuristic Certainty = "heuristic"
)

// Meaning explains the degree in a sentence.
func (c Certainty) Meaning() string {
	switch c {
	case Exact:
		return "Exact: it is read off the wire."
	case Modelled:
		return "Modelled: it follows from recomputing the client."
	}
	return "Heuristic: it guesses at an intent that the wire doesn't state."
}

// Rule is a kind of finding. Rules are shared and never change.
// What holds for one kind of game only has a paragraph of its own: see [Game.Only].
type Rule struct {
	Name      string
	Severity  Severity
	Certainty Certainty
	// Sees is what the player sees.
	Sees string
	// Cause is the condition that raises the rule. A newline parts its paragraphs.
	Cause string
	// Harmless names the look-alikes that don't raise the rule.
	Harmless string
	// Fix is the usual cure. A finding may give a more exact one.
	Fix string
}

// MarshalText returns the rule's name.
func (r *Rule) MarshalText() ([]byte, error) { return []byte(r.Name), nil }
