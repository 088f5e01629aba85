package vanilla

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"ticktap/model/rule"
)

// sendFrames sends 200 frames of a steady motion, except those that are missed.
func (s showcase) sendFrames(every, duration int32, glides bool, missed func(frame int) bool) {
	s.glide(prop, duration)
	for frame := 1; frame <= 200; frame++ {
		s.ticks(int(every))
		switch x := 0.1 * float64(frame); {
		case missed(frame):
		case glides:
			s.teleport(prop, vec{x})
		default:
			s.blendTo(prop, x, duration)
		}
	}
}

func TestMissedFrames(t *testing.T) {
	for _, glides := range []bool{false, true} {
		for _, every := range []int32{1, 2, 5} {
			for _, oneIn := range []int{4, 9, 30} {
				missed := func(frame int) bool { return frame%oneIn == 0 }
				s := newShowcase(t, 772)
				s.sendFrames(every, every, glides, missed)
				if !s.warnsOf(rule.Starved) || s.ledger.Counters.StarvedMoving == 0 {
					t.Errorf("one in %d frames of %d ticks: %+v", oneIn, every, s.ledger.Findings())
				}
				s = newShowcase(t, 772)
				if s.sendFrames(every, 2*every, glides, missed); s.finds(rule.Starved) {
					t.Errorf("a duration that covers the gap: %+v", s.ledger.Findings())
				}
			}
		}
	}
}

func TestMissedFramesThresholds(t *testing.T) {
	warns := func(every int32, missed func(int) bool) bool {
		s := newShowcase(t, 769)
		s.sendFrames(every, every, false, missed)
		return s.warnsOf(rule.Starved)
	}
	bothSides(t, "a habit", 2, 3, func(n int) bool { return warns(1, func(frame int) bool { return frame%10 == 0 && frame <= 10*n }) })
	bothSides(t, "close together", 51, 49, func(n int) bool { return warns(4, func(frame int) bool { return frame%n == 0 }) })
}

func TestJitterIsNoMissedFrame(t *testing.T) {
	for seed := range uint64(10) {
		s, random := newShowcase(t, 769), rand.New(rand.NewPCG(seed, 2))
		start := s.now
		for frame := range 400 {
			s.wait(max(0, start+time.Duration(frame)*normalTick+time.Duration(random.IntN(60))*ms-s.now))
			s.blendTo(prop, 2*math.Sin(float64(frame)/float64(2+seed)), 1)
		}
		if s.finds(rule.Starved) {
			t.Errorf("seed %d: %+v", seed, s.ledger.Findings())
		}
	}
}

func TestAHandThatTicksIsNotStarved(t *testing.T) {
	starves := func(step float64, gap int, ticks int32) bool {
		s := newShowcase(t, 769)
		for i := range 10 {
			s.data(prop, startIn(0), lasting(ticks), spun(step*degree*float64(i)))
			s.ticks(gap)
		}
		return s.finds(rule.Starved) || s.ledger.Counters.Starved > 0
	}
	bothSides(t, "too wide for a hand", 36, 38, func(step float64) bool { return starves(step, 20, 2) })
	bothSides(t, "too quick for a hand", 9, 8, func(gap int) bool { return starves(6, gap, 1) })
	bothSides(t, "too little rest for a hand", 5, 6, func(ticks int32) bool { return starves(6, 20, ticks) })

	for _, step := range []float64{6, 30} {
		s := newShowcase(t, 769)
		for i := range 30 {
			s.data(prop, startIn(0), lasting(3), spun(step*degree*float64(i)))
			s.ticks(20)
		}
		s.untroubled()
	}

	s := newShowcase(t, 769)
	yawing(2, 20, 5.625, 11.25, 16.875, 23.90625, 29.53125, 35.15625, 40.78125, 47.8125)(s)
	s.untroubled()
}
