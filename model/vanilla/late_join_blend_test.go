package vanilla

import (
	"testing"

	"github.com/google/uuid"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestLateJoinBlend(t *testing.T) {
	runDisplayCases(t, rule.LateJoinBlend,
		displayCase{name: "spawn data that starts a long blend", raises: inAll, numbers: map[string]float64{"duration_ticks": 100}, play: func(s showcase) {
			s.show(3, vec{}, startIn(0), lasting(100), shifted(4))
		}},
		displayCase{name: "the next of a chain follows", raises: inAll, play: func(s showcase) {
			s.show(3, vec{}, lasting(40), shifted(4))
			s.ticks(25)
			s.blendTo(3, 0, 40)
		}},
		displayCase{name: "a leftover duration", play: func(s showcase) {
			s.show(3, vec{}, lasting(100), shifted(4))
		}},
		displayCase{name: "a short duration, then frames", play: func(s showcase) {
			s.show(3, vec{}, startIn(0), lasting(2), shifted(4))
			s.ticks(2)
			s.blendTo(3, 5, 2)
		}},
		displayCase{name: "a new display and its first blend", play: func(s showcase) {
			s.show(3, vec{}, startIn(0), lasting(20), shifted(4))
			s.ticks(2)
			s.blendTo(3, 5, 20)
		}},
	)
}

func TestTwoViewersProveALateJoin(t *testing.T) {
	for _, c := range []struct {
		name   string
		joins  int
		data   []datum
		warned bool
	}{
		{"in mid-blend", 50, []datum{shifted(4)}, true},
		{"with a hint", 50, []datum{shifted(4), startIn(0)}, true},
		{"after the end", 110, []datum{shifted(4)}, false},
		{"given the present pose", 50, []datum{shifted(2)}, false},
	} {
		door := &event.Spawn{ID: 3, UUID: uuid.UUID{7}, Type: &event.EntityType{Name: "block_display"}}
		early, late := newShowcase(t, 769), newShowcase(t, 769)
		early.server(door)
		early.data(3, saying("stone"))
		early.ticks(5)
		early.blendTo(3, 4, 100)
		early.ticks(200)
		late.ticks(5 + c.joins)
		late.server(door)
		late.data(3, append(c.data, lasting(100))...)
		late.ticks(100)

		all := []model.Viewer{{Name: "early", World: early.world, Ledger: early.ledger}, {Name: "late", World: late.world, Ledger: late.ledger}}
		got := all[1].ComparedWith(all)
		f := got.Findings()
		if warned := len(f) == 1 && f[0].Severity == rule.Warning && f[0].Numbers[0].Value == 2500 && got.Counters.Ghosts == 1; warned != c.warned || !warned && len(f) > 0 {
			t.Errorf("%s: %+v", c.name, f)
		}
		if f := all[0].ComparedWith(all).Findings(); len(f) > 0 {
			t.Errorf("%s: the early viewer has %+v", c.name, f)
		}
		if f := late.ledger.Findings(); len(f) > 0 && f[0].Severity != rule.Info {
			t.Errorf("%s: the connection's own ledger was changed", c.name)
		}
	}
}

func TestLateJoinBlendThresholds(t *testing.T) {
	bothSides(t, "a long blend", 9, 10, func(duration int32) bool {
		s := newShowcase(t, 769)
		s.show(3, vec{}, startIn(0), lasting(duration), shifted(4))
		return s.finds(rule.LateJoinBlend)
	})
	chained := func(ticks int) bool {
		s := newShowcase(t, 769)
		s.show(3, vec{}, lasting(40), shifted(4))
		s.ticks(ticks)
		s.blendTo(3, 0, 40)
		return s.finds(rule.LateJoinBlend)
	}
	bothSides(t, "too late for a first blend", 5, 6, chained)
	bothSides(t, "soon enough for the next of a chain", 42, 41, chained)
}
