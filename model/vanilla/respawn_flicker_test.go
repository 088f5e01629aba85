package vanilla

import (
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestRespawnFlicker(t *testing.T) {
	const parts = 300
	blink := func(kind string, times, shown, hidden int, dx float64) *scene {
		s := newScene(t, 769)
		for i := range times + 1 {
			var ids []int32
			for part := range parts {
				ids = append(ids, int32(2+i*parts+part))
				s.spawn(ids[part], kind, vec{dx * float64(i)})
			}
			s.ticks(shown)
			s.server(&event.Remove{IDs: ids})
			s.ticks(hidden)
		}
		return s
	}
	if f := blink("text_display", 3, 20, 0, 0).raised(rule.RespawnFlicker, "3 times in 2.0 s"); len(f.Entities()) != parts {
		t.Errorf("%d entities", len(f.Entities()))
	}
	blink("text_display", 2, 20, 0, 0).untroubled()
	blink("text_display", 5, 120, 0, 0).untroubled()
	blink("text_display", 5, 20, 10, 0).untroubled()
	blink("text_display", 5, 20, 0, 2).untroubled()
	blink("arrow", 5, 20, 0, 0).untroubled()
}

func TestASuccessorThatComesFirstStillBlinks(t *testing.T) {
	replace := func(overlap int) *scene {
		s := newScene(t, 769)
		for id := int32(2); id < 7; id++ {
			s.spawn(id, "text_display", vec{})
			s.ticks(overlap)
			s.server(&event.Remove{IDs: []int32{id - 1}[:min(1, id-2)]})
			s.ticks(20 - overlap)
		}
		return s
	}
	replace(0).raised(rule.RespawnFlicker, "3 times in 2.0 s")
	replace(2).untroubled()
}

func TestAStreamOfParticlesNeverLeavesItsPlaceEmpty(t *testing.T) {
	for _, every := range []int{1, 4} {
		s := newScene(t, 769)
		for id := int32(2); id < 60; id++ {
			if s.spawn(id, "block_display", vec{}); id >= 7 {
				s.server(&event.Remove{IDs: []int32{id - 5}})
			}
			s.ticks(every)
		}
		s.untroubled()
	}
}
