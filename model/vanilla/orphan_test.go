package vanilla

import (
	"testing"
	"time"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestOrphan(t *testing.T) {
	outlive := func(ticks int, then ...event.Event) *scene {
		s := withNameTag(t)
		s.server(&event.Remove{IDs: []int32{2}})
		s.server(then...)
		for i := 0; i < ticks; i += 10 {
			s.ticks(10)
			s.server(&event.Metadata{ID: 3, Set: event.FieldContent, ContentHash: uint64(i)})
		}
		return s
	}
	s := outlive(60)
	if f := s.raised(rule.Orphan, "3 s after its vehicle 2"); f.Count != 3 || s.ledger.Counters.Ghosts != 1 {
		t.Errorf("%+v, %+v", f, s.ledger.Counters)
	}
	outlive(30).untroubled()
	outlive(60, &event.Teleport{ID: 3, Pos: vec{4}}).untroubled()
	outlive(60, &event.Passengers{ID: 4, Riders: []int32{3}}).untroubled()
}

func TestOrphanThresholds(t *testing.T) {
	bothSides(t, "data long after the vehicle went", 1990*ms, 2010*ms, func(d time.Duration) bool {
		s := withNameTag(t)
		s.server(&event.Remove{IDs: []int32{2}})
		s.wait(d)
		s.server(&event.Metadata{ID: 3, Set: event.FieldContent, ContentHash: 1})
		return s.finds(rule.Orphan)
	})
}
