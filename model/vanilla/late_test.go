package vanilla

import (
	"testing"

	"ticktap/model"
	"ticktap/model/event"
)

func TestEntitiesFromBeforeTheCapture(t *testing.T) {
	s := &scene{T: t, ledger: model.NewLedger()}
	s.world = New(s.ledger, Options{MidConnection: true})
	s.server(&event.Handshake{Protocol: 768})
	s.move(2, 1)
	s.mount(2, 3)
	s.server(&event.PlayerTeleport{TeleportID: 7}, &event.Teleport{ID: 2, Relative: relativePos})
	s.expectEntities(0)

	s.server(&event.Sync{ID: 2, Pos: vec{10, 0, 0}})
	s.move(2, 1)
	s.ticks(100)
	e := s.entity(2)
	if s.expect("wire", e.Wire, vec{11, 0, 0}); e.Type != "unknown" || e.Drawn.Known {
		t.Errorf("a %s, drawn at %v", e.Type, e.Drawn)
	}
	if found := s.ledger.Findings(); len(found) != 0 {
		t.Errorf("findings: %+v", found)
	}

	// After a join every spawn is seen, so a stray position makes no entity.
	s.server(&event.Join{ID: me}, &event.Sync{ID: 2})
	s.expectEntities(1)
}
