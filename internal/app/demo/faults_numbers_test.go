package demo_test

import (
	"strings"
	"testing"

	"ticktap/model/rule"
	"ticktap/replay"
)

func TestSetbacksDoNotPassForALead(t *testing.T) {
	rec, err := replay.Open("sample:faults")
	if err != nil {
		t.Fatal(err)
	}
	s := replay.NewSession(rec.Log, replay.Options{})
	if err := s.PlayTo(rec.Log.Horizon()); err != nil {
		t.Fatal(err)
	}
	f := s.Connections()[0].Ledger.Findings()[0]
	if f.Rule != rule.FollowerLag || !strings.Contains(f.Message, "(1.0 ticks: 0.0 of ping, 1.0 of glide)") {
		t.Error(f.Message)
	}
}
