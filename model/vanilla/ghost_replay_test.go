package vanilla

import (
	"testing"

	"ticktap/model/rule"
)

func TestGhostReplay(t *testing.T) {
	runDisplayCases(t, rule.GhostReplay,
		displayCase{name: "a start delay alone", raises: inAll, numbers: map[string]float64{"jump": 2}, play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(20)
			s.data(prop, startIn(0))
		}},
		displayCase{name: "a longer duration alone", raises: inAll, since: 763, numbers: map[string]float64{"jump": 1}, play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(20)
			s.data(prop, lasting(40))
		}},
		displayCase{name: "a fade", raises: inAll, numbers: map[string]float64{"jump": 0.8}, play: func(s showcase) {
			s.data(prop, startIn(0), lasting(10), faded(51))
			s.ticks(20)
			s.data(prop, startIn(0))
		}},
		displayCase{name: "a fade in and out", play: func(s showcase) {
			s.data(prop, startIn(0), lasting(10), faded(51))
			s.ticks(20)
			s.data(prop, startIn(0), faded(255))
		}},
		displayCase{name: "a longer duration that has gone by", play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(20)
			s.data(prop, lasting(20))
		}},
		displayCase{name: "both ends the same", play: func(s showcase) {
			s.data(prop, lasting(10), startIn(0))
		}},
		displayCase{name: "duration 0", play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(20)
			s.data(prop, startIn(0), lasting(0))
		}},
		displayCase{name: "text in the same tick", raises: in1194, play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(20)
			s.data(prop, startIn(0))
			s.data(prop, saying("dirt"))
		}},
		displayCase{name: "a hidden part", play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(20)
			s.data(prop, startIn(0), ranged(0))
		}},
		displayCase{name: "the rest of the packet unread", play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(20)
			s.data(prop, startIn(0), cutShort)
		}},
		displayCase{name: "after lost traffic", play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(20)
			s.world.Forget()
			s.data(prop, startIn(0))
		}},
	)
}

func TestPartsOfAModelAreOneFindingAndModelsStayApart(t *testing.T) {
	s := newShowcase(t, 769)
	each := func(do func(id int32, pos vec)) {
		for i := range int32(300) {
			do(100+i, vec{float64(i % 20), float64(i / 20)})
		}
		do(50, vec{-30})
		s.ticks(20)
	}
	each(func(id int32, pos vec) { s.show(id, pos) })
	each(func(id int32, _ vec) { s.blendTo(id, 1, 10) })
	each(func(id int32, _ vec) { s.data(id, startIn(0)) })
	if f := s.ledger.Findings(); len(f) != 2 || len(f[0].Entities()) != 300 || f[1].Entity != "50" {
		t.Errorf("%d findings: %+v", len(f), f)
	}
}
