package model

import (
	"slices"

	"ticktap/model/rule"
)

// Basis says how a finding on drawn motion is known. It is empty for one that rests on the traffic alone.
type Basis string

// The bases.
const (
	// Modelled findings rest on the client that is assumed.
	Modelled Basis = "modelled"
	// Seen findings rest on the frames of the real client.
	Seen Basis = "seen"
)

// basisOf is the basis that a rule's findings start with. Only a WebSocket game's client is assumed.
func (l *Ledger) basisOf(r *rule.Rule) Basis {
	if l.Game == rule.WebSocket && r.RestsOnClient() {
		return Modelled
	}
	return ""
}

// Witness notes that the real client showed a symptom in a rule's latest finding on an entity.
func (l *Ledger) Witness(r *rule.Rule, s rule.Symptom, entity string) {
	for i, f := range slices.Backward(l.findings) {
		if f.Rule == r && f.affects(entity) {
			f = l.own(i)
			f.Basis, f.Symptom = Seen, s
			return
		}
	}
}

// Doubt lowers to info the modelled findings that fit, if the real client was seen to differ from the model at their time.
func (l *Ledger) Doubt(fits func(*Finding) bool) {
	for i, f := range l.findings {
		if f.Basis != Modelled || f.Severity == rule.Info || !fits(f) {
			continue
		}
		differs := func(d *Finding) bool {
			return d.Rule == rule.ModelDiffers && d.At <= f.Until+claimSlack && d.Until >= f.At-claimSlack
		}
		if slices.ContainsFunc(l.findings, differs) {
			f = l.own(i)
			f.Severity, f.Message = rule.Info, f.Message+". The real client differs from the assumed one, and was not seen to do this"
		}
	}
}
