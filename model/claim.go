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
	return l.claim(false, s, from, until, entities)
}

// ClaimSeen is [Ledger.Claim] for a symptom in the frames of the real client.
func (l *Ledger) ClaimSeen(s rule.Symptom, from, until time.Duration, entities ...string) bool {
	return l.claim(true, s, from, until, entities)
}

func (l *Ledger) claim(seen bool, s rule.Symptom, from, until time.Duration, entities []string) bool {
	claims := func(f *Finding) bool {
		if f.At > until+claimSlack || f.Until < from-claimSlack {
			return false
		}
		if f.Rule == rule.ModelDiffers { // it explains only what the model made up
			return !seen && slices.ContainsFunc(entities, f.affects)
		}
		explains, worldwide := f.Rule.Explains(s)
		// A wrong setting is that of its own entities.
		worldwide = worldwide && f.Blame != "setting"
		// A model that comes apart is a warning, which no note may take the place of.
		explains = explains && (s != rule.Apart || f.Severity > rule.Info)
		return explains && (worldwide || slices.ContainsFunc(entities, f.affects))
	}
	for i, f := range slices.Backward(l.findings) {
		if !claims(f) {
			continue
		}
		if f.Symptom == "" && f.Rule != rule.ModelDiffers {
			l.own(i).Symptom = s
		}
		if seen && f.Basis == Modelled {
			l.own(i).Basis = Seen
		}
		return true
	}
	return slices.ContainsFunc(l.dropped, claims)
}
