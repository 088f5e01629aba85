package demo

import (
	"errors"
	"slices"
	"testing"

	"ticktap/internal/app/report"
	"ticktap/replay"
	"ticktap/replay/ttap"
	"ticktap/tap/link"
)

func analysed(t *testing.T, name string, change func(*Scene)) report.Connection {
	t.Helper()
	s, err := Find(name)
	if change != nil {
		change(&s)
	}
	log := ttap.NewMemory()
	if err := errors.Join(err, s.Record(log), log.Finish()); err != nil {
		t.Fatal(err)
	}
	play := func(session *replay.Session) error { return session.PlayTo(log.Horizon()) }
	r, err := report.New(name, replay.NewSession(log, replay.Options{}), play)
	if err != nil {
		t.Fatal(err)
	}
	return r.Connections[0]
}

func TestEachStreamShowsItsFaultAndNoOther(t *testing.T) {
	for name, want := range map[string]struct{ rule, entity string }{
		"jitter": {"starved", ""},
		"rider":  {"unresolved-parent", "rider"},
		"crates": {"hard-snap", "red"},
		"course": {"correction", "me"},
	} {
		findings := analysed(t, name, nil).Findings
		if len(findings) == 0 {
			t.Errorf("%s shows nothing", name)
		}
		for _, f := range findings {
			if f.Rule.Name != want.rule || want.entity != "" && (f.Entity != want.entity || f.Entities != nil) {
				t.Errorf("%s: %s on %s: %s", name, f.Rule.Name, f.Entity, f.Message)
			}
		}
	}
}

func TestJitterIsHealthyOnAPerfectLink(t *testing.T) {
	if c := analysed(t, "jitter", func(s *Scene) { s.Link = link.Conditions{} }); len(c.Findings) > 0 {
		t.Errorf("found %+v", c.Findings)
	}
}

func TestCourseIsCorrectedOnlyInVaultsAndClimbs(t *testing.T) {
	var corrected []string
	for _, s := range analysed(t, "course", nil).Segments {
		if s.Corrections > 0 {
			corrected = append(corrected, s.Name)
		}
		if s.Largest.Value > 0.061 {
			t.Errorf("%s is corrected by %v", s.Name, s.Largest)
		}
	}
	if slices.Sort(corrected); !slices.Equal(corrected, []string{"climb", "vault"}) {
		t.Errorf("corrections fall in %v", corrected)
	}
}
