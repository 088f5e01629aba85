package vanilla

import (
	"testing"

	"ticktap/model/event"
)

func TestServerSwitchLeavesNothingBehind(t *testing.T) {
	join := &event.Join{ID: 9, Dimension: "overworld"}
	away, back := &event.Respawn{Dimension: "the_nether"}, &event.Respawn{Dimension: "overworld"}
	for name, packets := range map[string][]event.Event{
		"configuration":     {&event.Reconfigure{}, join},
		"join":              {join},
		"join and respawn":  {join, back},
		"two respawns":      {away, back},
		"join and two more": {join, away, back},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, 767)
			walk := func(from float64) {
				for i := range 10 {
					s.client(&event.PlayerMove{HasPos: true, Pos: vec{from + 0.2*float64(i), 0, 0}})
					s.move(2, 0.1)
					s.ticks(1)
				}
			}
			s.spawn(2, "pig", vec{})
			s.spawn(3, "zombie", vec{})
			s.mount(2, 3)
			walk(0)
			s.server(packets...)
			s.client(&event.PlayerMove{HasPos: true, Pos: vec{2, 0, 0}}) // already on its way
			s.expectEntities(1)

			// The new server's spawn point lies on the old path, and its ids start over.
			arrival := vec{0.4, 0, 0}
			s.server(&event.PlayerTeleport{TeleportID: 1, Pos: arrival})
			s.client(&event.Confirm{TeleportID: 1}, &event.PlayerMove{HasPos: true, HasLook: true, Pos: arrival})
			s.spawn(2, "zombie", vec{5, 0, 0})
			walk(0.4)
			s.world.End()
			s.expectEntities(2)
			s.expect("the new entity 2", s.entity(2).Wire, vec{5 + 10*410.0/4096, 0, 0})
			if n, found := s.ledger.Counters.Corrections, s.ledger.Findings(); n != 0 || len(found) != 0 {
				t.Errorf("%d corrections, findings %+v", n, found)
			}
		})
	}
}
