package report

import (
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/rule"
)

func TestFindingsCompareBySeverityThenRate(t *testing.T) {
	with := func(severity rule.Severity, count int, over time.Duration) *Report {
		return &Report{Connections: []Connection{{until: over, Findings: []Finding{{Rule: rule.Starved, Severity: severity, Count: count}}}}}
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
		"gone":                            {before, &Report{Connections: []Connection{{until: time.Minute}}}, Better},
		"unreadable":                      {before, &Report{Connections: []Connection{{until: time.Minute, Unknown: blind.Unknown()}}}, Uncertain},
		"empty":                           {before, &Report{}, Uncertain},
	} {
		if got := Compare(c.a, c.b).Findings[0].Change; got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestConnectionsAreSummedOverTheirOwnTime(t *testing.T) {
	d := Compare(reportOf(t, logOf(t, vault(1, 0))), reportOf(t, logOf(t, append(vault(1, 0), vault(2, time.Hour)...))))
	if got, want := d.Counters[2], (Row[Tally]{"corrections", Tally{model.Number(1), model.Number(30)}, Tally{model.Number(2), model.Number(30)}, Same}); got != want {
		t.Errorf("%+v", got)
	}
	if got, want := d.Segments[0].B, (SegmentRate{2, model.Number(2), model.Number(1), model.Number(0.5)}); got != want {
		t.Errorf("%+v", got)
	}
}
