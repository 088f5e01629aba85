package vanilla

import (
	"math"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

// escorted has a player who stands for a second and then walks. In each tick, move places displays 40 and 41.
func escorted(t *testing.T, ticks int, move func(s *scene, tick int, at, step vec)) *scene {
	s := newScene(t, 770)
	s.ledger.Ping = model.Number(0)
	s.spawn(held, "item_display", vec{})
	s.spawn(held+1, "item_display", vec{})
	var at, step vec
	for n := range ticks {
		if s.now = time.Duration(n+1) * normalTick; n >= 20 {
			step = vec{0.25}
			at = at.Add(step)
			s.client(&event.PlayerMove{HasPos: true, Pos: at})
		}
		s.client(&event.TickEnd{})
		move(s, n, at, step)
	}
	return s
}

func TestFollowerSearchThresholds(t *testing.T) {
	bothSides(t, "leads of one model", 0.6, 0.4, func(more float64) bool {
		return len(escorted(t, 60, func(s *scene, _ int, at, step vec) {
			s.teleport(held, at)
			s.teleport(held+1, at.Add(step.Mul(more)))
		}).world.Followers()) == 1
	})
	bothSides(t, "lags of one model", 39*ms, 36*ms, func(later time.Duration) bool {
		return len(escorted(t, 60, func(s *scene, _ int, at, _ vec) {
			s.teleport(held, at)
			s.wait(later)
			s.teleport(held+1, at)
		}).world.Followers()) == 1
	})
	bothSides(t, "found after ticks of walking", 23, 24, func(ticks int) bool {
		return len(escorted(t, 20+ticks, func(s *scene, _ int, at, _ vec) { s.teleport(held, at) }).world.Followers()) == 1
	})
	// From tick 50 it swings from side to side.
	bothSides(t, "given up after ticks astray", 90, 100, func(ticks int) bool {
		return escorted(t, 50+ticks, func(s *scene, n int, at, _ vec) {
			if n >= 50 {
				at[2] = math.Sin(float64(n))
			}
			s.teleport(held, at)
		}).onlyFollower().Ended
	})
	// It swings for some time, and each trial that it fails puts off the next for longer.
	found := func(astray, ticks int) bool {
		return len(escorted(t, ticks, func(s *scene, n int, at, _ vec) {
			if n < astray {
				at[2] = math.Sin(float64(n))
			}
			s.teleport(held, at)
		}).world.Followers()) == 1
	}
	bothSides(t, "found at the longest wait between trials", 1160, 1180, func(ticks int) bool { return found(850, ticks) })
	bothSides(t, "a rest that ends that wait", 11, 12, func(rest int) bool {
		return len(escorted(t, 1000, func(s *scene, n int, at, _ vec) {
			if n <= 900 {
				s.teleport(held, at.Add(vec{0, 0, math.Sin(float64(900 - n))}))
			} else if n >= 900+rest {
				s.teleport(held, at)
			}
		}).world.Followers()) == 1
	})
	// Beside a player who paces about, it makes some moves that are too small to judge. An open trace shows as memory.
	dropped := func(moves, ticks int) bool {
		s, open := newPilot(t, 770), 0
		s.spawn(held, "item_display", vec{})
		for n := range ticks + 1 {
			if s.step(vec{float64(n%2) - 0.5}); n < moves {
				s.teleport(held, vec{float64(n+1) / 1000})
			}
			open = max(open, s.world.Status().Bytes)
		}
		return s.world.Status().Bytes < open
	}
	bothSides(t, "dropped after ticks at rest", 60, 61, func(ticks int) bool { return dropped(1, ticks) })
	bothSides(t, "dropped after ticks without a verdict", 100, 101, func(ticks int) bool { return dropped(1000, ticks) })
}
