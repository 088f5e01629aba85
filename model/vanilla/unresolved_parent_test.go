package vanilla

import (
	"testing"

	"ticktap/model"
	"ticktap/model/rule"
)

func TestRidesThatAreNeverMade(t *testing.T) {
	for cause, play := range map[string]func(*scene){
		"before its vehicle":   func(s *scene) { s.spawn(3, "text_display", vec{}); s.mount(2, 3); s.spawn(2, "pig", vec{}) },
		"before its own spawn": func(s *scene) { s.spawn(2, "pig", vec{}); s.mount(2, 3); s.spawn(3, "text_display", vec{}) },
		"never came":           func(s *scene) { s.spawn(3, "text_display", vec{}); s.mount(2, 3) },
		"cycle":                func(s *scene) { s.spawn(2, "pig", vec{}); s.spawn(3, "pig", vec{}); s.mount(3, 2); s.mount(2, 3) },
	} {
		s := newScene(t, 769)
		play(s)
		s.ticks(30)
		f := s.raised(rule.UnresolvedParent, cause)
		if e := s.entity(3); f.Entity != "3" || e.State != model.Unresolved || e.Parent != "2" || s.ledger.Counters.Unresolved != 30 {
			t.Errorf("%s: %+v, %+v", cause, e, s.ledger.Counters)
		}
	}
}

func TestRidesThatAreRepairedOrMoot(t *testing.T) {
	for _, play := range []func(*scene){
		func(s *scene) {
			s.spawn(2, "pig", vec{})
			s.mount(2, 3)
			s.ticks(99)
			s.spawn(3, "zombie", vec{})
			s.mount(2, 3)
		},
		func(s *scene) {
			s.spawn(3, "zombie", vec{})
			s.mount(2, 3)
			s.ticks(2)
			s.spawn(2, "pig", vec{})
			s.mount(2, 3)
		},
		func(s *scene) { s.spawn(2, "pig", vec{}); s.mount(2, 3) },
		func(s *scene) { s.spawn(2, "pig", vec{}); s.mount(2, 3); s.mount(2); s.spawn(3, "zombie", vec{}) },
		func(s *scene) { s.spawn(2, "pig", vec{}); s.mount(2, 0, 0) },
	} {
		s := newScene(t, 769)
		play(s)
		s.untroubled()
		if s.ledger.Counters.Unresolved != 0 {
			t.Errorf("%+v", s.ledger.Counters)
		}
	}
}

func TestAStackPastTheLimitIsNotCalledACycle(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(10, "pig", vec{})
	for id := int32(11); id <= 10+maxStack; id++ {
		s.spawn(id, "pig", vec{})
		s.mount(id-1, id)
	}
	s.ticks(5)
	s.raised(rule.UnresolvedParent, "limit of 512")
}
