package vanilla

import (
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/rule"
)

// raised ends the scene and returns its one finding of a rule, whose message must say text.
func (s *scene) raised(r *rule.Rule, text string) model.Finding {
	s.Helper()
	s.world.End()
	found := slices.DeleteFunc(s.ledger.Findings(), func(f model.Finding) bool { return f.Rule != r })
	if len(found) != 1 || !strings.Contains(found[0].Message, text) || len(found[0].Packets) == 0 {
		s.Fatalf("want one %s that says %q, got %+v", r.Name, text, s.ledger.Findings())
	}
	return found[0]
}

// untroubled ends the scene and checks that it raised no warning.
func (s *scene) untroubled() {
	s.Helper()
	s.ticks(60)
	s.world.End()
	for _, f := range s.ledger.Findings() {
		if f.Severity > rule.Info {
			s.Errorf("false alarm: %s: %s", f.Rule.Name, f.Message)
		}
	}
}

const ms = time.Millisecond

// bothSides plays a scene on each side of a threshold. It must report false for the first value and true for the second.
func bothSides[T any](t *testing.T, name string, no, yes T, play func(T) bool) {
	t.Helper()
	if play(no) {
		t.Errorf("%s: true at %v, want false", name, no)
	}
	if !play(yes) {
		t.Errorf("%s: false at %v, want true", name, yes)
	}
}

// finds ends the scene and reports whether it raised a rule.
func (s *scene) finds(r *rule.Rule) bool {
	s.ticks(60)
	s.world.End()
	return s.hasFound(r)
}

// hasFound reports whether a rule has been raised so far.
func (s *scene) hasFound(r *rule.Rule) bool {
	return slices.ContainsFunc(s.ledger.Findings(), func(f model.Finding) bool { return f.Rule == r })
}
