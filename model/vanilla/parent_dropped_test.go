package vanilla

import (
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func withNameTag(t *testing.T) *scene {
	s := newScene(t, 769)
	s.spawn(2, "player", vec{})
	s.spawn(3, "text_display", vec{})
	s.spawn(4, "zombie", vec{})
	s.mount(2, 3)
	s.ticks(5)
	return s
}

func TestListDropsANameTag(t *testing.T) {
	s := withNameTag(t)
	s.mount(2, 4)
	s.ticks(5)
	if f := s.raised(rule.ParentDropped, "text_display 3 came off player 2"); len(f.Packets) != 2 {
		t.Errorf("%+v", f)
	}
}

func TestDismountsThatAreMeant(t *testing.T) {
	for _, then := range []event.Event{
		&event.Passengers{ID: 2, Riders: []int32{4, 3}}, &event.Passengers{ID: 4, Riders: []int32{3}},
		&event.Remove{IDs: []int32{3}}, &event.Remove{IDs: []int32{2}}, &event.Sync{ID: 3, Pos: vec{1}},
	} {
		s := withNameTag(t)
		s.mount(2, 4)
		s.server(then)
		s.untroubled()
	}
	s := withNameTag(t)
	s.mount(2, 3, 4)
	s.mount(2, 3)
	s.untroubled()
}

func TestParentDroppedThresholds(t *testing.T) {
	bothSides(t, "seated again too late", 2, 3, func(ticks int) bool {
		s := withNameTag(t)
		s.mount(2, 4)
		s.ticks(ticks)
		s.mount(2, 4, 3)
		return s.finds(rule.ParentDropped)
	})
}
