package snapshot

import (
	"strconv"
	"testing"

	"ticktap/model/rule"
)

func TestPiles(t *testing.T) {
	id := strconv.Itoa
	nothing := func(*scene, int) {}
	for name, c := range map[string]struct {
		spawns, every int
		// after follows the spawn of that number.
		after func(*scene, int)
		want  bool
	}{
		"ten":              {10, 20, nothing, true},
		"nine":             {9, 20, nothing, false},
		"for five seconds": {51, 2, nothing, true},
		"for less":         {50, 2, nothing, false},
		"old ones go":      {99, 2, func(s *scene, n int) { s.deliver(0, 0, []string{id(n - 30)}) }, false},
		"they move off":    {30, 20, func(s *scene, n int) { s.ticks(1, at(id(n), vec{1})) }, false},
		"a lobby":          {12, 20, func(s *scene, n int) { s.ticks(1, at("0", vec{float64(n / 11)})) }, false},
	} {
		s := newScene(t, "vixen")
		for n := range c.spawns {
			s.ticks(c.every, at(id(n), vec{}))
			c.after(s, n)
		}
		if found := s.sightings(rule.PileUp) > 0; found != c.want {
			t.Errorf("%s: %+v", name, s.ledger.Findings())
		}
	}
}
