package model

import (
	"slices"
	"time"

	"ticktap/model/rule"
)

// claimSlack is how far a finding may be from a symptom that it causes: a client draws late, and some faults show only in a later packet.
const claimSlack = time.Second

// Claim looks for a finding that explains a symptom of one of the entities, and notes the symptom in it.
func (l *Ledger) Claim(s rule.Symptom, from, until time.Duration, entities ...string) bool {
	for i, f := range slices.Backward(l.findings) {
		if f.At > until+claimSlack || f.Until < from-claimSlack {
			continue
		}
		explains, worldwide := f.Rule.Explains(s)
		// A wrong setting is that of its own entities.
		worldwide = worldwide && f.Blame != "setting"
		if !explains || !worldwide && !slices.ContainsFunc(entities, f.affects) {
			continue
		}
		if f.Symptom == "" {
			l.own(i).Symptom = s
		}
		return true
	}
	return false
}
