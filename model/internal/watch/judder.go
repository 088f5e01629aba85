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
	// mostRepeats is how many updates in a row may repeat it, between single steps. A slower beat is the game's own.
	mostRepeats = 3
	// plainJudder is the least that repeats must show as. A client may smooth them away.
	plainJudder = 0.25
	// plainStep is the length, in blocks, from which steps with no blend and stops between them are no style.
	plainStep = 0.4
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
	// strides counts the updates in a row with a step, before those.
	strides int32
	window
}

// window is the latest stretch of one motion.
type window struct {
	drawn, updates      unevenness
	ticks, still, count int32
	// repeats counts the updates without a step in mid-motion, and stops the runs of them.
	repeats, stops int32
	// offGrid is true once a step was no cell of a grid.
	offGrid bool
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
	if j.rests > 0 {
		if brief := j.rests == 1 || j.rests <= mostRepeats && j.strides == 1; brief && !isRounding(size) {
			j.repeats, j.stops = j.repeats+j.rests, j.stops+1
		}
		j.strides = 0
	}
	j.rests, j.strides = 0, min(j.strides+1, 2)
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
	if s.Mover == Sprite && j.stops >= leastRepeats {
		// A step in every second update or fewer may be the beat of a game on a grid.
		beat := !j.offGrid && 2*j.repeats >= j.count-2
		w.note(s, t, symptom{
			kind: rule.Judder, from: w.tick - int64(j.ticks), until: w.tick, packets: [3]int{t.packet, s.Packet},
			ratio: j.drawn.share(), repeated: float64(j.repeats) / float64(j.count), mild: beat || j.drawn.share() < plainJudder,
		})
		return
	}
	sentEvenly := j.count >= leastUpdates && j.updates.share() <= evenShare && !s.Stepwise
	if drawn := j.drawn.share(); drawn > s.Mover.judder && sentEvenly {
		// Short steps with no blend may be a style, and so may steps from block to block.
		choppy := j.size >= plainStep && 2*j.still >= j.ticks-2 && !isRounding(j.size)
		w.note(s, t, symptom{
			kind: rule.Judder, from: w.tick - int64(j.ticks), until: w.tick, packets: [3]int{t.packet, s.Packet},
			ratio: drawn, frozen: time.Duration(j.still) * w.length,
			// In an unknown game, stops between updates may be the assumed client's alone.
			mild: s.Span == 0 && !choppy || s.Mover == Sprite && j.still > 0,
		})
	}
}
