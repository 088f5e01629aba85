package watch

import (
	"math"
	"time"

	"ticktap/model/rule"
)

const (
	// judderTicks of motion are judged together.
	judderTicks = 40
	// longestStutter is the longest stop, in ticks, that is a part of one motion.
	longestStutter = 5
	// evenShare is the most by which the steps that were sent may change, if they are even.
	evenShare = 0.25
	// leastUpdates must have been sent for that to be known.
	leastUpdates = 4
	// leastRepeats updates in one window that each repeat a position between two steps are no player's doing.
	leastRepeats = 4
)

// judder measures how much an entity's speed changes from tick to tick.
type judder struct {
	// The last step came in this tick, and had this size. sentSize is that of the last update.
	tick           int64
	size, sentSize float64
	// total is for all its life.
	total unevenness
	// rests counts the last updates in a row without a step.
	rests int32
	window
}

// window is the latest stretch of one motion.
type window struct {
	drawn, updates      unevenness
	ticks, still, count int32
	// repeats counts the single updates without a step between two with one.
	repeats int32
	shake   shake
}

// unevenness sums the sizes of some steps, and the changes from each to the next.
type unevenness struct{ sizes, changes float64 }

func (u *unevenness) add(size, change float64) { u.sizes, u.changes = u.sizes+size, u.changes+change }

// share is 0 for even steps, and 2 for steps with stops between them.
func (u *unevenness) share() float64 {
	if u.sizes == 0 {
		return 0
	}
	return u.changes / u.sizes
}

// add takes a step, and reports whether the window is full.
func (j *judder) add(tick int64, size float64) bool {
	gap, change := tick-j.tick-1, math.Abs(size-j.size)
	if gap > 0 {
		change = size + j.size
	}
	if j.tick, j.size = tick, size; gap > longestStutter || j.ticks >= judderTicks {
		j.window = window{}
	}
	if gap > longestStutter {
		return false
	}
	j.total.add(size, change)
	j.drawn.add(size, change)
	j.ticks, j.still = j.ticks+1+int32(gap), j.still+int32(gap)
	return j.ticks >= judderTicks
}

func (j *judder) sent(size float64) {
	j.updates.add(size, math.Abs(size-j.sentSize))
	j.sentSize = size
	if j.count++; size == 0 {
		j.rests++
		return
	}
	if j.rests == 1 && !isRounding(size) {
		j.repeats++
	}
	j.rests = 0
}

// isRounding reports whether a step may be the last digit of a rounded position, on one, two or three axes.
func isRounding(size float64) bool {
	for axes := 1.0; axes <= 3; axes++ {
		if digit := math.Log10(size / math.Sqrt(axes)); digit < 0.5 && math.Abs(digit-math.Round(digit)) < 1e-3 {
			return true
		}
	}
	return false
}

func (j *judder) overall() float64 { return math.Round(j.total.share()*1000) / 1000 }

func (w *Watcher) judgeJudder(s *Sample, t *track) {
	j := &t.judder
	if s.Mover == Sprite && j.repeats >= leastRepeats {
		w.note(s, t, symptom{
			kind: rule.Judder, from: w.tick - int64(j.ticks), until: w.tick, packets: [3]int{t.packet, s.Packet},
			// A step in every second update may be the beat of a game on a grid.
			ratio: j.drawn.share(), repeated: float64(j.repeats) / float64(j.count), mild: 2*j.repeats >= j.count-2,
		})
		return
	}
	sentEvenly := j.count >= leastUpdates && j.updates.share() <= evenShare
	if drawn := j.drawn.share(); drawn > s.Mover.judder && sentEvenly {
		w.note(s, t, symptom{
			kind: rule.Judder, from: w.tick - int64(j.ticks), until: w.tick, packets: [3]int{t.packet, s.Packet},
			ratio: drawn, frozen: time.Duration(j.still) * w.length,
			// Steps with no blend may be a style. In an unknown game, stops between updates may be the assumed client's alone.
			mild: s.Span == 0 || s.Mover == Sprite && j.still > 0,
		})
	}
}
