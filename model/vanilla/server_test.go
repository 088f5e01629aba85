package vanilla

import (
	"slices"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestServerClockThresholds(t *testing.T) {
	// The server sends its game time at a steady pace, and has run so many ticks each time.
	tps := func(apart time.Duration, ticks ...int64) model.Measure {
		s, now := newScene(t, 769), &event.GameTime{}
		s.server(now)
		for _, n := range ticks {
			s.wait(apart)
			now.Ticks += n
			s.server(now)
		}
		return s.world.Status().TPS
	}
	bothSides(t, "long enough for a rate", 890*ms, 910*ms, func(d time.Duration) bool { return tps(d, 18).Known })
	bothSides(t, "ticks, and no /time command", 1221, 1220, func(n int64) bool { return tps(time.Second, n).Known })
	bothSides(t, "a slow second is forgotten", 4, 5, func(seconds int) bool {
		return tps(time.Second, append([]int64{10}, slices.Repeat([]int64{20}, seconds)...)...).Value == 20
	})
	bothSides(t, "a slow server", 55*ms, 56*ms, func(tick time.Duration) bool {
		s := newTicking(t, "item_display", 1)
		s.glide(2, 1)
		s.run(200, tick)
		return s.blamed()["server"] > 0
	})
	bothSides(t, "a game time that is stuck, so the verdict needn't wait", 490*ms, 510*ms, func(d time.Duration) bool {
		s := gliding(t, 1)
		s.steps(4, 150*ms)
		s.server(&event.GameTime{})
		s.steps(1, 150*ms)
		s.wait(d - 150*ms)
		s.server(&event.GameTime{})
		return s.hasFound(rule.Starved)
	})
}
