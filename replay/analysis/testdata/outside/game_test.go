// This is a user's test. It runs in a module of its own, where no internal package can be named.
package game

import (
	"errors"
	"testing"

	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/replay"
	"ticktap/replay/analysis"
)

func TestDoor(t *testing.T) {
	fixed, err := analysis.Run(t.Context(), "sample:ghost-fixed", analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := fixed.Expect(analysis.Healthy); err != nil {
		t.Error(err)
	}

	var faulty *analysis.Result
	if faulty, err = analysis.Run(t.Context(), "sample:ghost", analysis.Options{Conn: 1}); err != nil {
		t.Fatal(err)
	}
	var (
		conn     analysis.Connection    = faulty.Connections[0]
		counters model.Counters         = conn.Counters
		finding  replay.NumberedFinding = faulty.Findings[0]
		failure  *analysis.Failure
	)
	if counters.Ghosts == 0 || finding.Rule != rule.GhostReplay || !errors.As(faulty.Expect("ghosts == 0"), &failure) {
		t.Errorf("%+v, %+v, %v", counters, finding, failure)
	}
}
