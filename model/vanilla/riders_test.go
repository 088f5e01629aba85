package vanilla

import (
	"ticktap/model/event"
	"ticktap/model/rule"
)

func (s *scene) remove(ids ...int32) { s.server(&event.Remove{IDs: ids}) }

// warns ends the scene and reports whether it raised a rule as a warning.
func (s *scene) warns(r *rule.Rule) bool { return s.finds(r) && s.says(r, rule.Warning) }

// blames ends the scene and checks its one finding of a rule.
func (s *scene) blames(r *rule.Rule, severity rule.Severity, entity, text string) {
	s.Helper()
	if f := s.raised(r, text); f.Severity != severity || f.Entity != entity {
		s.Errorf("want a %s on %s, got %+v", severity, entity, f)
	}
}

// drive moves entity 2 from the origin at 0.25 blocks a tick, and calls then with each new position.
func (s *scene) drive(steps int, then func(pos vec)) {
	for i := 1; i <= steps; i++ {
		if s.move(2, 0.5); then != nil {
			then(vec{0.5 * float64(i)})
		}
		s.ticks(2)
	}
}

// carrying is a scene in which entity 3 rides player 2.
func (s *scene) carrying(kind string) *scene {
	s.spawn(2, "player", vec{})
	s.spawn(3, kind, vec{})
	s.mount(2, 3)
	s.ticks(5)
	return s
}
