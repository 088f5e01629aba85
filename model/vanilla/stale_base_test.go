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
