package replay

import (
	"slices"
	"testing"

	"ticktap/model"
	"ticktap/recordings"
)

// A limit that is wrong would refuse a check that has an answer.
func TestWhatALimitRulesOutNeverHappens(t *testing.T) {
	for _, name := range recordings.Names() {
		path := recordings.Prefix + name
		_, s := played(t, path)
		for _, c := range s.Results() {
			for limit, scope := range model.Limits() {
				if scope.Class == model.Hidden || !c.Ledger.Limited(model.Limit(limit)) {
					continue
				}
				for _, f := range c.Ledger.Findings() {
					if slices.Contains(scope.Rules, f.Rule.Name) {
						t.Errorf("%s has %s, although %s", path, f.Rule.Name, scope.Why)
					}
				}
				for _, counter := range c.Ledger.Counters.List() {
					if counter.Value > 0 && slices.Contains(scope.Counters, counter.Name) {
						t.Errorf("%s counts %s, although %s", path, counter.Name, scope.Why)
					}
				}
			}
		}
	}
}
