package snapshot

import (
	"reflect"
	"testing"
	"time"

	"ticktap/model/event"
)

func TestASilenceCountsTheSameAtOnceAsTickByTick(t *testing.T) {
	for _, preset := range Presets() {
		t.Run(preset, func(t *testing.T) {
			play := func(step time.Duration) *scene {
				s := newScene(t, preset)
				s.ticks(5, at("boat", vec{}), on("boat", "rider", vec{0, 1}), on("boat", "flag", vec{0, 2}))
				s.run(20, tick, tick)
				s.deliver(tick, tick, []string{"boat"}, at("late", vec{}), on("a", "flag", vec{0, 2}), at("a", vec{1.3}))
				for range 10 * time.Second / step {
					s.wait(step)
				}
				s.send(&event.Mark{})
				s.run(5, 10*time.Second, tick)
				s.world.End()
				return s
			}
			slow, fast := play(tick/2), play(10*time.Second)
			if slow.ledger.Counters.Unresolved < 190 {
				t.Fatalf("the silence was not counted: %+v", slow.ledger.Counters)
			}
			if slow.ledger.Counters != fast.ledger.Counters || slow.ledger.Smoothness != fast.ledger.Smoothness {
				t.Errorf("got %+v and %+v, want %+v and %+v", fast.ledger.Counters, fast.ledger.Smoothness, slow.ledger.Counters, slow.ledger.Smoothness)
			}
			if got, want := fast.ledger.Findings(), slow.ledger.Findings(); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
			if got, want := fast.world.Entities(nil), slow.world.Entities(nil); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}
