package vanilla

import (
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestStaleBase(t *testing.T) {
	after := func(protocol int, absolute event.Event, dx float64) *scene {
		s := newScene(t, protocol)
		s.spawn(2, "armor_stand", vec{})
		s.server(absolute)
		s.ticks(3)
		s.move(2, dx)
		return s
	}
	teleport := &event.Teleport{ID: 2, Pos: vec{5}}
	after(768, teleport, 0.25).raised(rule.StaleBase, "4.75 blocks back")
	after(767, teleport, 0.25).untroubled()
	after(768, teleport, 5.25).untroubled()
	after(768, &event.Sync{ID: 2, Pos: vec{5}}, 0.25).untroubled()
}

func TestStaleBaseThresholds(t *testing.T) {
	bothSides(t, "a teleport whose undoing shows", 0.09, 0.11, func(x float64) bool {
		s := newScene(t, 769)
		s.spawn(2, "armor_stand", vec{})
		s.teleport(2, vec{x})
		s.move(2, 0.01)
		return s.finds(rule.StaleBase)
	})
}
