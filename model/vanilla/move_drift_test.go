package vanilla

import (
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestMoveDrift(t *testing.T) {
	for _, protocol := range []int{767, 768} {
		land := func(kind string, x float64, onGround bool) *scene {
			s := newScene(t, protocol)
			s.spawn(2, kind, vec{})
			for range 4 {
				s.ticks(3)
				s.move(2, 0.5)
			}
			if protocol < 768 {
				s.server(&event.Teleport{ID: 2, Pos: vec{x}, OnGround: onGround})
			} else {
				s.server(&event.Sync{ID: 2, Pos: vec{x}, OnGround: onGround})
			}
			return s
		}
		land("pig", 5, true).raised(rule.MoveDrift, "3.00 blocks")
		land("pig", 3.4, true).untroubled()
		land("pig", 3.49, true).untroubled()
		land("pig", 3.51, true).raised(rule.MoveDrift, "1.51 blocks")
		land("pig", 9.99, true).raised(rule.MoveDrift, "7.99 blocks")
		land("pig", 10.01, true).untroubled()
		land("pig", 20, true).untroubled()
		land("pig", 5, false).untroubled()
		land("item", 5, true).untroubled()
	}
}
