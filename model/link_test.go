package model

import (
	"testing"
	"time"
)

func TestWhatALongerLagExplains(t *testing.T) {
	const ms = time.Millisecond
	var raised, lowered, twice Link
	raised.Change(1000*ms, 300*ms)
	lowered.Delay = 200 * ms
	lowered.Change(1000*ms, 0)
	twice.Change(1000*ms, 150*ms)
	twice.Change(1050*ms, 300*ms)
	for name, c := range map[string]struct{ no, yes bool }{
		"a silence before it": {raised.Explains(800*ms, 999*ms, 150*ms), raised.Explains(800*ms, 1000*ms, 150*ms)},
		"a silence after it":  {raised.Explains(1151*ms, 1300*ms, 150*ms), raised.Explains(1150*ms, 1300*ms, 150*ms)},
		"a longer stall":      {raised.Explains(990*ms, 1400*ms, 301*ms), raised.Explains(990*ms, 1400*ms, 300*ms)},
		"a shorter lag":       {lowered.Explains(990*ms, 1150*ms, 0), twice.Explains(990*ms, 1150*ms, 300*ms)},
	} {
		if c.no || !c.yes {
			t.Errorf("%s: %+v", name, c)
		}
	}
}
