package client

import "slices"

// maxSteps bounds the steps held for one entity. The client keeps a few; only
// one that doesn't tick collects more.
const maxSteps = 256

// step is one leg of a path.
type step struct {
	Pose
	ticks int
}

// StepQueue is how 26.3 moves living entities: it plays steps in order, and
// speeds up when they pile up. It counts in 32-bit floats, as the client does.
type StepQueue struct {
	steps []step
	// start is where the first step begins, and elapsed the time into it.
	start   Pose
	elapsed float32
	// backlog is the time queued but not yet played.
	backlog float32
	speed   float32
	// Ticks is the length of a plain step, and the backlog that counts as normal.
	Ticks int
	// Emptied is the client tick in which the last step ended.
	Emptied int64
}

// Empty reports whether there is no step left to play.
func (q *StepQueue) Empty() bool { return len(q.steps) == 0 }

func (q *StepQueue) push(from Pose, s step) {
	if len(q.steps) == 0 {
		q.start, q.elapsed = from, 1
	}
	if len(q.steps) == maxSteps {
		q.backlog -= float32(q.steps[0].ticks)
		q.steps = slices.Delete(q.steps, 0, 1)
	}
	q.steps = append(q.steps, s)
	q.backlog += float32(s.ticks)
}

// tick returns the pose after one tick. pace is the tick rate over 20, at least 1.
func (q *StepQueue) tick(now Pose, pace float32) Pose {
	if len(q.steps) == 0 {
		q.backlog, q.speed = 0, 1
		return now
	}
	done := 0
	for ; done < len(q.steps) && q.elapsed >= float32(q.steps[done].ticks); done++ {
		q.elapsed -= float32(q.steps[done].ticks)
		q.start = q.steps[done].Pose
	}
	q.steps = slices.Delete(q.steps, 0, done)
	now = q.start
	if len(q.steps) > 0 {
		now = now.toward(q.steps[0].Pose, float64(q.elapsed/float32(q.steps[0].ticks)))
	}

	n := float32(q.Ticks)
	q.speed += (max(q.backlog/n, 1) - q.speed) / n
	advance := q.speed * pace
	if advance >= q.backlog {
		advance, q.speed = q.backlog, 1
	}
	q.elapsed += advance
	q.backlog -= advance
	return now
}
