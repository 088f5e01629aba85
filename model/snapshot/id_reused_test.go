package snapshot

import (
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func typed(kind string, x float64) event.Update {
	return event.Update{ID: "7", Set: event.PartPos | event.PartType, Type: kind, Pos: vec{x}}
}

func TestAnIDWithTwoEntities(t *testing.T) {
	for name, c := range map[string]struct {
		want int
		then func(*scene)
	}{
		"another type, elsewhere": {1, func(s *scene) { s.ticks(3, typed("coin", 13)) }},
		"it changes as it walks":  {0, func(s *scene) { s.ticks(3, typed("wolf", 12)) }},
		"removed first":           {0, func(s *scene) { s.deliver(tick, tick, []string{"7"}, typed("coin", 50)) }},
		"twice in three":          {1, func(s *scene) { s.ticks(3, typed("dog", 3), typed("dog", -9)) }},
		"twice in two":            {0, func(s *scene) { s.ticks(2, typed("dog", 3), typed("dog", -9)) }},
		"a list of moves": {0, func(s *scene) {
			for x := 3.0; x < 20; x += 2 {
				s.ticks(1, typed("dog", x), typed("dog", x+1))
			}
		}},
	} {
		s := newScene(t, "vixen")
		for x := range 3 {
			s.ticks(1, typed("dog", float64(x)))
		}
		if c.then(s); s.sightings(rule.IDReused) != c.want {
			t.Errorf("%s: %+v", name, s.ledger.Findings())
		}
	}
}
