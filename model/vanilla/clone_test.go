package vanilla

import (
	"reflect"
	"testing"

	"ticktap/internal/dev/alias"
	"ticktap/model/event"
)

// Package replay checks clones on whole recordings. These scenes add the state that no recording reaches.
func TestClonesShareNothingInRareStates(t *testing.T) {
	for name, play := range map[string]func(*testing.T) *scene{
		"a minecart with one path playing and one waiting": func(t *testing.T) *scene {
			s := newScene(t, 769)
			s.spawn(2, "minecart", vec{})
			s.server(&event.CartPath{ID: 2, Steps: []event.CartStep{{Pos: vec{4}, Weight: 1}}})
			s.ticks(1)
			s.server(&event.CartPath{ID: 2, Steps: []event.CartStep{{Pos: vec{9}, Weight: 1}}})
			return s
		},
		"a rider whose vehicle never came": func(t *testing.T) *scene {
			s := newScene(t, 769)
			s.spawn(3, "text_display", vec{})
			s.mount(2, 3)
			s.ticks(30)
			return s
		},
		"a name tag that outlives its vehicle": func(t *testing.T) *scene {
			s := withNameTag(t)
			s.server(&event.Remove{IDs: []int32{2}})
			s.ticks(60)
			s.server(&event.Metadata{ID: 3, Set: event.FieldContent, ContentHash: 1})
			return s
		},
		"a display outside its culling box": func(t *testing.T) *scene {
			s := newShowcase(t, 769)
			s.data(prop, boxed(1, 1), shifted(3))
			s.ticks(1)
			return s.scene
		},
		"a follower that has gone": func(t *testing.T) *scene {
			s := escorted(t, 60, func(s *scene, _ int, at, _ vec) { s.teleport(held, at) })
			s.server(&event.Remove{IDs: []int32{held}})
			return s
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := play(t)
			twin := s.world.Clone(s.ledger.Clone())
			for _, path := range alias.Take(s.world, isLedger(s)).Shared(twin, neverChanged) {
				t.Error("a clone shares World" + path)
			}
		})
	}
}

func isLedger(s *scene) alias.Filter {
	return func(v reflect.Value) bool { return v.Type() == reflect.TypeOf(s.ledger) }
}

func neverChanged(v reflect.Value) bool {
	return v.Type() == reflect.TypeFor[*event.EntityType]() || v.Type() == reflect.TypeFor[*pastFollower]()
}
