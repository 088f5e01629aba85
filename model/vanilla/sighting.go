package vanilla

import (
	"time"

	"ticktap/model"
	"ticktap/model/rule"
)

// raiseUntil is [model.Ledger.Raise] for a fault that the player sees from s.At to until.
func (w *env) raiseUntil(s model.Sighting, until time.Duration) *model.Finding {
	worst := w.ledger.Raise(s)
	if f := w.ledger.Amend(s.Rule, s.Group); f != nil {
		f.At, f.Until = min(f.At, s.At), max(f.Until, until)
	}
	return worst
}

// grade follows a sighting. Its finding is info until one of its sightings is sure.
func (w *env) grade(r *rule.Rule, group string, sure bool) {
	switch f := w.ledger.Amend(r, group); {
	case f == nil:
	case sure:
		f.Severity = rule.Warning
	case f.Count == 1:
		f.Severity = rule.Info
	}
}

// after is the time so many client ticks after at.
func (w *env) after(at time.Duration, ticks int) time.Duration {
	return at + time.Duration(ticks)*w.Clock.Length
}
