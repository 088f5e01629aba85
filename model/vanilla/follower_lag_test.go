package vanilla

import (
	"slices"
	"testing"

	"ticktap/model"
	"ticktap/model/rule"
)

// says reports whether the scene has a finding of a rule with a severity.
func (s *scene) says(r *rule.Rule, severity rule.Severity) bool {
	return slices.ContainsFunc(s.ledger.Findings(), func(f model.Finding) bool { return f.Rule == r && f.Severity == severity })
}

// toldPing makes the ledger's ping differ from the link's.
func toldPing(ping float64) func(*scene) {
	return func(s *scene) { s.ledger.Ping = model.Number(ping) }
}

func TestFollowerLagThresholds(t *testing.T) {
	bothSides(t, "a lag that shows", 0.7, 0.78, func(lag float64) bool {
		return stroll{duration: 1, lead: 1 - lag}.play(t).says(rule.FollowerLag, rule.Warning)
	})
	bothSides(t, "too much lag for a lead that matches the ping", 1.2, 1.3, func(lag float64) bool {
		return stroll{duration: 1, lead: 2 - lag, ping: 50 * ms, between: toldPing(0)}.play(t).says(rule.FollowerLag, rule.Warning)
	})
	bothSides(t, "ticks ahead of another player", 1, 2, func(ahead int32) bool {
		return stroll{remote: true, duration: 3 - ahead}.play(t).says(rule.FollowerLag, rule.Info)
	})
}
