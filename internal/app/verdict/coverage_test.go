package verdict

import (
	"testing"

	"ticktap/model"
)

func ledgerWith(e model.Examined, limits ...model.Limit) *model.Ledger {
	l := model.NewLedger()
	l.Examined = e
	for _, limit := range limits {
		l.SetLimit(limit, true)
	}
	return l
}

func TestCoverageOfSeveralConnections(t *testing.T) {
	played := model.Examined{Placed: 1, Read: 10}
	game, chat := ledgerWith(played), ledgerWith(model.Examined{})
	for name, c := range map[string]struct {
		ledgers         []*model.Ledger
		tells, examined bool
	}{
		"none":                     {nil, false, false},
		"only chat":                {[]*model.Ledger{chat}, false, false},
		"a game and its chat":      {[]*model.Ledger{chat, game}, true, true},
		"one that can have none":   {[]*model.Ledger{ledgerWith(played, model.NoPrediction)}, false, true},
		"that beside one that can": {[]*model.Ledger{game, ledgerWith(played, model.NoPrediction)}, true, true},
		"one that may hide some":   {[]*model.Ledger{game, ledgerWith(played, model.UnseenPrediction)}, false, true},
		"one that is unreadable":   {[]*model.Ledger{game, ledgerWith(model.Examined{}, model.Unreadable)}, false, false},
		"half understood":          {[]*model.Ledger{ledgerWith(model.Examined{Placed: 1, Read: 5, Unread: 5})}, true, true},
		"under half understood":    {[]*model.Ledger{ledgerWith(model.Examined{Placed: 1, Read: 5, Unread: 6})}, false, false},
	} {
		var coverage Coverage
		for i, l := range c.ledgers {
			coverage.Add(i+1, l)
		}
		if tells, err := coverage.Tells("corrections"), coverage.Unexamined(); tells != c.tells || (err == nil) != c.examined {
			t.Errorf("%s: tells is %v, and %v", name, tells, err)
		}
	}
}
