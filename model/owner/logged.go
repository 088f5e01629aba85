package owner

import (
	"ticktap/model"
	"ticktap/model/internal/logged"
)

// Logged returns the world of a predicted player that is known only from Unreal's log. It writes to ledger.
func Logged(ledger *model.Ledger) model.World { return logged.New(ledger) }
