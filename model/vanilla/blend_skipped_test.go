package vanilla

import (
	"testing"
	"time"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestBlendSkipped(t *testing.T) {
	runDisplayCases(t, rule.BlendSkipped,
		displayCase{name: "text in mid-fade", raises: after1194, play: func(s showcase) {
			s.data(prop, startIn(0), lasting(20), faded(51))
			s.ticks(10)
			s.data(prop, saying("dirt"))
		}},
		displayCase{name: "opacity set by hand, with a leftover duration", play: func(s showcase) {
			s.data(prop, lasting(10), faded(51))
		}},
		displayCase{name: "no start delay", raises: inAll, numbers: map[string]float64{"jump": 2}, play: func(s showcase) {
			s.data(prop, lasting(10), shifted(2))
		}},
		displayCase{name: "text in mid-blend", raises: after1194, numbers: map[string]float64{"jump": 0.5, "progress": 0.5}, play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(5)
			s.data(prop, saying("dirt"))
		}},
		displayCase{name: "a reset and its blend in one tick", raises: inAll, numbers: map[string]float64{"jump": 3}, play: func(s showcase) {
			s.data(prop, lasting(0), shifted(-1))
			s.blendTo(prop, 2, 10)
		}},
		displayCase{name: "a reset that races its blend", raises: inAll, play: func(s showcase) {
			s.data(prop, lasting(0), shifted(-1))
			s.wait(35 * time.Millisecond)
			s.blendTo(prop, 2, 10)
		}},
		displayCase{name: "two blends in one tick", raises: inAll, play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.blendTo(prop, 3, 10)
		}},
		displayCase{name: "a blend right after the spawn", raises: inAll, play: func(s showcase) {
			s.show(3, vec{}, scaled(0))
			s.data(3, startIn(0), lasting(10), scaled(1))
		}},
		displayCase{name: "a blend right after a spawn in the default pose", raises: inAll, play: func(s showcase) {
			s.show(3, vec{})
			s.blendTo(3, 2, 10)
		}},
		displayCase{name: "every frame doubled", raises: inAll, play: func(s showcase) {
			for i := range 10 {
				s.blendTo(prop, float64(i), 2)
				s.blendTo(prop, float64(i)+0.5, 2)
				s.ticks(2)
			}
		}},
		displayCase{name: "spawn data", play: func(s showcase) {
			s.show(3, vec{}, lasting(5), shifted(2))
		}},
		displayCase{name: "spawn data a tick late", play: func(s showcase) {
			s.show(3, vec{})
			s.ticks(1)
			s.data(3, lasting(5), shifted(2))
		}},
		displayCase{name: "duration 0", play: func(s showcase) {
			s.data(prop, shifted(1))
			s.data(prop, shifted(2))
		}},
		displayCase{name: "a box and a view range in mid-blend", play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(5)
			s.data(prop, boxed(8, 8), ranged(2))
		}},
		displayCase{name: "text after the blend", play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(10)
			s.data(prop, saying("dirt"))
		}},
		displayCase{name: "equal values", play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.blendTo(prop, 2, 10)
		}},
		displayCase{name: "a packet for each part", play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.data(prop, scaled(2))
		}},
		displayCase{name: "a reset two ticks ahead", since: 763, play: func(s showcase) {
			s.data(prop, lasting(0), shifted(-1))
			s.ticks(2)
			s.blendTo(prop, 2, 10)
		}},
		displayCase{name: "a reset that a stall held up", hints: inAll, play: func(s showcase) {
			for range 10 {
				s.server(&event.HeadTurn{ID: me})
				s.ticks(1)
			}
			s.ticks(6)
			s.data(prop, lasting(0), shifted(-1))
			s.blendTo(prop, 2, 10)
		}},
		displayCase{name: "a late frame meets the next", play: func(s showcase) {
			for i, gap := range []int{4, 4, 4, 8, 0, 4, 4} {
				s.blendTo(prop, float64(i+1), 4)
				s.ticks(gap)
			}
		}},
	)
}

func TestBlendSkippedThresholds(t *testing.T) {
	skips := func(play func(s showcase)) bool {
		s := newShowcase(t, 769)
		play(s)
		return s.finds(rule.BlendSkipped)
	}
	bothSides(t, "a snap that shows", 0.004, 0.006, func(x float64) bool {
		return skips(func(s showcase) { s.data(prop, lasting(10), shifted(x)) })
	})
	bothSides(t, "too late for spawn data", 1, 2, func(ticks int) bool {
		return skips(func(s showcase) { s.show(3, vec{}); s.ticks(ticks); s.data(3, lasting(5), shifted(2)) })
	})
	bothSides(t, "a blend at the spawn, and no frame", 2, 3, func(duration int32) bool {
		return skips(func(s showcase) { s.show(3, vec{}); s.blendTo(3, 2, duration) })
	})
	bothSides(t, "too late for 1.19.4 to time a first blend of 20 ticks from the spawn", 8, 10, func(ticks int) bool {
		s := newShowcase(t, 762)
		s.show(3, vec{})
		s.ticks(ticks)
		s.data(3, lasting(20), shifted(2))
		return s.warnsOf(rule.BlendSkipped)
	})
	pair := func(framesBefore int, duration int32, apart time.Duration) bool {
		return skips(func(s showcase) {
			for i := range framesBefore {
				s.blendTo(prop, float64(i+1), duration)
				s.ticks(int(duration))
			}
			s.blendTo(prop, 8, duration)
			s.wait(apart)
			s.blendTo(prop, 9, duration)
		})
	}
	bothSides(t, "sent in one server tick", 16*ms, 14*ms, func(apart time.Duration) bool { return pair(0, 4, apart) })
	bothSides(t, "too long for jitter to merge", 5, 6, func(duration int32) bool { return pair(0, duration, 20*ms) })
	bothSides(t, "not yet an animation", 3, 2, func(frames int) bool { return pair(frames, 4, 0) })
	doubled := func(times int, apart time.Duration) bool {
		return skips(func(s showcase) {
			for i := range times {
				s.blendTo(prop, float64(i)+0.5, 2)
				s.blendTo(prop, float64(i)+1, 2)
				s.wait(apart)
			}
		})
	}
	bothSides(t, "doubled too often for jitter", 4, 5, func(times int) bool { return doubled(times, 100*ms) })
	bothSides(t, "too soon for two frames", 160*ms, 140*ms, func(apart time.Duration) bool { return doubled(8, apart) })
	bothSides(t, "too late for two frames", 290*ms, 310*ms, func(apart time.Duration) bool { return doubled(8, apart) })
}
