package report

import (
	"testing"
	"time"

	"ticktap/internal/dev/testlog"
	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/replay"
)

func TestFindingsCompareBySeverityThenRate(t *testing.T) {
	seen := model.NewLedger()
	seen.Examined.Placed = 1
	with := func(severity rule.Severity, count int, over time.Duration) *Report {
		return &Report{Connections: []Connection{{until: over, ledger: seen, Findings: []Finding{{Rule: rule.Starved, Severity: severity, Count: count}}}}}
	}
	blind := model.NewLedger()
	blind.Blind()
	before := with(rule.Warning, 10, time.Minute)
	for name, c := range map[string]struct {
		a, b *Report
		want Change
	}{
		"twice as many in twice the time": {before, with(rule.Warning, 20, 2*time.Minute), Same},
		"a slightly longer run":           {before, with(rule.Warning, 10, 61*time.Second), Same},
		"fewer, but far more often":       {before, with(rule.Warning, 5, time.Second), Worse},
		"more, but harmless":              {before, with(rule.Info, 50, time.Minute), Better},
		"only info":                       {with(rule.Info, 1, time.Minute), with(rule.Info, 50, time.Minute), Neutral},
		"gone":                            {before, &Report{Connections: []Connection{{until: time.Minute, ledger: seen}}}, Better},
		"unreadable":                      {before, &Report{Connections: []Connection{{until: time.Minute, ledger: blind}}}, Uncertain},
		"empty":                           {before, &Report{}, Uncertain},
	} {
		if got := Compare(c.a, c.b).Findings[0].Change; got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestConnectionsAreSummedOverTheirOwnTime(t *testing.T) {
	d := Compare(reportOf(t, testlog.Of(t, vault(1, 0))), reportOf(t, testlog.Of(t, append(vault(1, 0), vault(2, time.Hour)...))))
	if got, want := d.Counters[2], (Row[Tally]{"corrections", Tally{model.Number(1), model.Number(30)}, Tally{model.Number(2), model.Number(30)}, Same}); got != want {
		t.Errorf("%+v", got)
	}
	if got, want := d.Segments[0].B, (SegmentRate{2, model.Number(2), model.Number(1), model.Number(0.5)}); got != want {
		t.Errorf("%+v", got)
	}
}

func TestAClipCountsFromItsWindow(t *testing.T) {
	log := testlog.Of(t, vault(1, 0))
	r, err := New("clip", replay.NewSession(log, replay.Options{}), func(s *replay.Session) error {
		if err := s.PlayTo(time.Second); err != nil {
			return err
		}
		s.StartWindow(time.Second)
		return s.PlayTo(log.Horizon())
	})
	if err != nil {
		t.Fatal(err)
	}
	if over, from := Compare(r, r).A.Connected, newTraces(r.Connections[0])[0].from; over != Millis(time.Second) || from != time.Second {
		t.Errorf("rates cover %s, and plots start at %s", over, from)
	}
}
